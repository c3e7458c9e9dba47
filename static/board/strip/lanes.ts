import { unique } from "../../../lib/collections.ts";

/** The track in one row of a strip diagram. Lanes are numbered from the left. */
export interface StripRow {
  /** Where the station's dot is. */
  lane: number;
  /** Lanes that come down into the dot. */
  arriving: number[];
  /** Lanes that go on down from it. */
  leaving: number[];
  /** Other branches, going by. */
  passing: number[];
}

export interface Strip {
  rows: StripRow[];
  lanes: number;
}

/** Lays out stations that are in running order, so that branches share track until they part. */
export function layOutStrip<Stop>(order: Stop[], branches: Stop[][]): Strip {
  /** The row that each lane is heading for. */
  const heading: (number | undefined)[] = [];
  const freeLane = (): number => [...heading, undefined].indexOf(undefined);
  const lanesWhere = (test: (target: number) => boolean): number[] =>
    heading.flatMap((target, lane) => target !== undefined && test(target) ? [lane] : []);

  const rows = order.map((stop, row) => {
    const arriving = lanesWhere((target) => target === row);
    const passing = lanesWhere((target) => target > row);
    const lane = arriving[0] ?? freeLane();
    for (const ended of arriving) heading[ended] = undefined;
    const onward = unique(
      branches.filter((branch) => branch.includes(stop))
        .map((branch) => order.indexOf(branch[branch.indexOf(stop) + 1])),
    ).filter((target) => target > row).sort((a, b) => a - b);
    const leaving = onward.map((target, index) => {
      const taken = index === 0 ? lane : freeLane();
      heading[taken] = target;
      return taken;
    });
    return { lane, arriving, leaving, passing };
  });
  return {
    rows,
    lanes: Math.max(
      1,
      ...rows.flatMap((row) => [row.lane, ...row.leaving]).map((lane) => lane + 1),
    ),
  };
}

export function isTerminal({ arriving, leaving }: StripRow): boolean {
  return arriving.length === 0 || leaving.length === 0;
}
