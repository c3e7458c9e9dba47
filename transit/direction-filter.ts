import { unique } from "../domain/collections.ts";
import { invalid } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import { listed } from "../domain/wording.ts";
import type { Scene, Signage } from "./city.ts";
import type { Arrival } from "./live-trips.ts";
import type { Station } from "./timetable/network.ts";

interface SignedArrival {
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

/** The trains going a rider's way: by the compass, a borough or station ahead, or the sign. */
export function goingToward(
  scene: Scene,
  signage: Signage,
  arrivals: Arrival[],
  text: string,
): Result<Arrival[]> {
  const rows = arrivals.map((arrival) => ({ arrival, sign: signage(arrival) }));
  const passing = (test: (row: SignedArrival) => boolean): Arrival[] =>
    rows.filter(test).map(({ arrival }) => arrival);
  const wanted = words(text);
  const says = (sign: string | null): boolean =>
    wanted.length > 0 && wanted.every((word) => words(sign ?? "").includes(word));
  const compass = wanted.length === 1 && Object.hasOwn(COMPASS, wanted[0])
    ? COMPASS[wanted[0]]
    : undefined;
  const byCompass = ({ sign }: SignedArrival): boolean =>
    words(sign.direction ?? "").includes(compass ?? "");
  // "South" is a direction even where a sign says "South Ferry".
  if (compass?.startsWith(wanted[0])) return ok(passing(byCompass));

  const { directory } = scene;
  const isArea = (station: Station): boolean => says(directory.areaOf(station) ?? null);
  const target = compass
    ? undefined
    : directory.byId(text)?.station ?? directory.named(wanted.join(" "));
  const tests: ((row: SignedArrival) => boolean)[] = [
    ({ arrival }) => !isArea(arrival.station) && stationsAhead(arrival).some(isArea),
    ({ arrival }) => stationsAhead(arrival).some(({ complex }) => complex === target?.complex),
    ({ sign }) => says(sign.label) || says(sign.direction),
    ({ arrival }) => says(arrival.destinationName),
    byCompass,
  ];
  for (const test of tests) {
    const going = passing(test);
    if (going.length > 0) return ok(going);
  }
  if (rows.length === 0 || compass) return ok([]);
  const ways = unique(
    rows.flatMap(({ arrival, sign }) => [sign.direction, sign.label ?? arrival.destinationName]),
  )
    .filter((way) => way !== null);
  return invalid(
    `No train listed here goes toward '${text}'. Use ${
      listed([...ways, "a station ahead"], "or")
    }.`,
  );
}

/** Where the timetable's trains of this line go between here and this train's destination. */
function stationsAhead({ line, station, destination }: Arrival): Station[] {
  if (!destination) return [];
  const ways = station.calls.filter(({ pattern }) => pattern.line === line).flatMap((
    { pattern: { stations }, position },
  ) => stations.slice(position + 1, stations.indexOf(destination, position) + 1));
  return [...ways, destination];
}

function words(text: string): string[] {
  return text.toLowerCase().replace(FILLER, " ").split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}
