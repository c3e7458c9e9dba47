export interface NamedStop {
  name: string;
}

/**
 * One running order from branches that give only names. Two branches can each have a station of
 * the same name, so it is one station only where they also share a neighbour or end there.
 */
export function mergeBranches(named: string[][]): { order: NamedStop[]; branches: NamedStop[][] } {
  const order: NamedStop[] = [];
  const branches: NamedStop[][] = [];
  for (const names of named) {
    const branch: NamedStop[] = [];
    let unplaced: NamedStop[] = [];
    let passed = -1;
    for (const [at, name] of names.entries()) {
      const shared = branches.flatMap((other) =>
        other.filter((stop, index) =>
          stop.name === name && order.indexOf(stop) > passed &&
          [-1, 1].some((step) => other[index + step]?.name === names[at + step])
        )
      ).at(0);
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
