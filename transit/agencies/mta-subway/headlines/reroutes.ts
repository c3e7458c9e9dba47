import { unique } from "../../../../lib/collections.ts";
import { waysOf } from "../../../realtime/closure.ts";
import type { Direction, Station } from "../../../timetable/network.ts";
import type { Claim } from "./grammar.ts";
import type { LineMap } from "./line-map.ts";

export interface Bypass {
  direction: Direction;
  missed: Station[];
}

/** The stations that a line misses by running express, or over another line. Undefined when unsure. */
export function bypassOf(
  claim: Extract<Claim, { kind: "bypasses" }>,
  own: LineMap,
  via: LineMap | undefined,
  toward: string | undefined,
): Bypass | undefined {
  const onEither = (text: string): Station[] => {
    const onOwn = own.candidates(text, "");
    return onOwn.length > 0 ? onOwn : via?.candidates(text, "") ?? [];
  };
  const pairs = onEither(claim.from).flatMap((from) =>
    onEither(claim.to).map((to) => ({ from, to }))
  );
  const resumesAt = claim.resumesAt ? own.find(claim.resumesAt, "").at(0) : undefined;
  if (claim.resumesAt && !resumesAt) return undefined;
  // Namesakes on one line are told apart by which of them lie in the direction of travel.
  const readings = pairs.flatMap(({ from, to }) => {
    const bypass = between(own, via, from, to, resumesAt);
    if (!bypass) return [];
    const stated = toward &&
      own.direction(toward, [from, to].filter((end) => own.stations.includes(end)));
    return stated === undefined || stated === "" || stated === bypass.direction
      ? [{ from, to, bypass }]
      : [];
  });
  const isCertain = readings.every(({ from, to }) =>
    from.complex === readings[0].from.complex && to.complex === readings[0].to.complex
  );
  return isCertain ? readings.at(0)?.bypass : undefined;
}

function between(
  own: LineMap,
  via: LineMap | undefined,
  from: Station,
  to: Station,
  resumesAt: Station | undefined,
): Bypass | undefined {
  const isOwn = ({ complex }: Station): boolean =>
    own.stations.some((one) => one.complex === complex);
  const borrowed = fewestStops(via?.ways(from, to) ?? []);
  const track = borrowed?.pattern.stations ?? [];
  // An end that is off the line stands for where the two lines part, or meet again.
  const leaves = isOwn(from) ? from : track.slice(0, track.indexOf(from)).findLast(isOwn);
  const rejoins = resumesAt ?? (isOwn(to) ? to : track.slice(track.indexOf(to)).find(isOwn));
  if (leaves && rejoins) {
    const ways = own.ways(leaves, rejoins);
    if (ways.length === 0) return undefined;
    const inner = unique(ways.flatMap(({ stations }) => stations.slice(1, -1)));
    const kept = via
      ? fewestStops(via.ways(leaves, rejoins))?.stations
      : expressStops(leaves, rejoins, inner);
    const missed = inner.filter((station) => !kept?.includes(station));
    return { direction: ways[0].pattern.direction, missed };
  }
  const junction = leaves ?? rejoins;
  if (!junction || !borrowed) return undefined;
  const { direction } = borrowed.pattern;
  const missed = own.patterns.filter((pattern) => pattern.direction === direction).flatMap(
    ({ stations }) => {
      const at = stations.findIndex(({ complex }) => complex === junction.complex);
      if (at < 0) return [];
      return leaves ? stations.slice(at + 1) : stations.slice(0, at);
    },
  );
  const isPassed = ({ complex }: Station): boolean =>
    borrowed.stations.some((one) => one.complex === complex);
  return { direction, missed: unique(missed).filter((station) => !isPassed(station)) };
}

/** Where any line's express stops on the same tracks. With no such express, it runs non-stop. */
function expressStops(from: Station, to: Station, inner: Station[]): Station[] {
  const patterns = from.complex.flatMap(({ calls }) => calls.map(({ pattern }) => pattern));
  const alongside = waysOf(patterns, from, to).filter(({ stations }) =>
    stations.slice(1, -1).every((station) => inner.includes(station))
  );
  const stops = fewestStops(alongside)?.stations.slice(1, -1) ?? [];
  return stops.length < inner.length ? stops : [];
}

function fewestStops<Way extends { stations: Station[] }>(ways: Way[]): Way | undefined {
  return ways.toSorted((a, b) => a.stations.length - b.stations.length).at(0);
}
