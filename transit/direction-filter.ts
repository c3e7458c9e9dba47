import { unique } from "../domain/collections.ts";
import { invalid } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import { listed } from "../domain/wording.ts";
import type { Scene, Signage } from "./city.ts";
import type { Arrival } from "./live-trips.ts";
import { directionBetween, type Station } from "./timetable/network.ts";

export interface SignedArrival {
  arrival: Arrival;
  sign: ReturnType<Signage>;
}

const FILLER = /\b(to|towards?|the|trains?|going|heading)\b|bound\b/g;
const COMPASS: Readonly<Record<string, string>> = {
  n: "north",
  s: "south",
  e: "east",
  w: "west",
  north: "north",
  south: "south",
  east: "east",
  west: "west",
  uptown: "north",
  downtown: "south",
};

/** The trains going a rider's way: by the sign, the compass, their destination or a stop ahead. */
export function goingToward(
  scene: Scene,
  rows: SignedArrival[],
  text: string,
): Result<SignedArrival[]> {
  const wanted = words(text);
  const says = (sign: string | null): boolean =>
    wanted.length > 0 && wanted.every((word) => words(sign ?? "").includes(word));
  const compass = wanted.length === 1 && Object.hasOwn(COMPASS, wanted[0])
    ? COMPASS[wanted[0]]
    : undefined;
  const byCompass = ({ sign }: SignedArrival): boolean =>
    words(sign.direction ?? "").includes(compass ?? "");
  // "South" is a direction even where a sign says "South Ferry".
  if (compass?.startsWith(wanted[0])) return ok(rows.filter(byCompass));

  const target = compass
    ? undefined
    : scene.directory.byId(text)?.station ?? scene.directory.named(wanted.join(" "));
  const tests: ((row: SignedArrival) => boolean)[] = [
    ({ arrival, sign }) =>
      says(sign.label) &&
        (!target || arrival.destination === undefined || !isKnownTo(arrival, target)) ||
      target !== undefined && reaches(arrival, target),
    ({ arrival }) => says(arrival.destinationName),
    byCompass,
  ];
  for (const test of tests) {
    const going = rows.filter(test);
    if (going.length > 0) return ok(going);
  }
  if (rows.length === 0 || compass) return ok([]);
  const ways = unique(
    rows.flatMap(({ arrival, sign }) => [sign.direction, sign.label, arrival.destinationName]),
  )
    .filter((way) => way !== null);
  return invalid(`No train listed here goes toward '${text}'. Use ${listed(ways, "or")}.`);
}

/** Whether the station is on this train's line at all, so that its route can speak for it. */
function isKnownTo({ line }: Arrival, target: Station): boolean {
  return target.complex.some((record) => record.calls.some(({ pattern }) => pattern.line === line));
}

/** Whether the train ends at the target, or passes it on the way to its own destination. */
function reaches({ line, station, destination }: Arrival, target: Station): boolean {
  if (!destination) return false;
  if (destination.complex === target.complex) return true;
  const way = directionBetween(line, station, target);
  return way !== undefined &&
    target.complex.some((record) => directionBetween(line, record, destination) === way);
}

function words(text: string): string[] {
  return text.toLowerCase().replace(FILLER, " ").split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}
