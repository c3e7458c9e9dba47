export interface NamedStop {
  name: string;
}

/** One running order from branches that give only their stations' names. */
export function mergeBranches(named: string[][]): { order: NamedStop[]; branches: NamedStop[][] } {
  const order: NamedStop[] = [];
  const branches: NamedStop[][] = [];
  for (const names of named) {
    const branch: NamedStop[] = [];
    let unplaced: NamedStop[] = [];
    let passed = -1;
    for (const name of names) {
      const shared = branches.flatMap((other) => sameStops(names, branch, other))
        .find((stop) => order.indexOf(stop) > passed);
      const stop = shared ?? { name };
      branch.push(stop);
      if (shared) {
        order.splice(order.indexOf(shared), 0, ...unplaced);
        unplaced = [];
        passed = order.indexOf(shared);
      } else unplaced.push(stop);
    }
    order.push(...unplaced);
    branches.push(branch);
  }
  return { order, branches };
}

/**
 * The stops of `other` that could be the one after `soFar`. Branches that have parted may each have
 * a station of one name, so they must also go on alike, or one must come straight from shared track.
 */
function sameStops(names: string[], soFar: NamedStop[], other: NamedStop[]): NamedStop[] {
  const at = soFar.length;
  return other.filter(({ name }, index) =>
    name === names[at] && (
      other[index + 1]?.name === names[at + 1] ||
      other.includes(soFar[at - 1]) ||
      soFar.includes(other[index - 1]) ||
      at + index === 0
    )
  );
}
