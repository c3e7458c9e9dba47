import { invalid } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { nameKey } from "../../../domain/words/words.ts";
import { unique } from "../../../lib/collections.ts";
import { listed } from "../../../lib/wording.ts";
import type { Signage } from "../../city/signage.ts";
import type { Directory } from "../../places/directory.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import type { Notice } from "../../realtime/notices.ts";
import type { Station } from "../../timetable/network.ts";
import { quoted } from "../live/relevant-notices.ts";
import type { Provenance } from "../provenance.ts";
import type { QuestionContext } from "../question-context.ts";
import { vehicleWords } from "../vehicle-words.ts";

type Test = (arrival: Arrival) => boolean;

const FILLER = /\b(to|towards?|the|trains?|bus(es)?|going|heading)\b|bound\b/g;
/** As north and east components. */
const COMPASS = new Map(
  Object.entries({ north: [1, 0], south: [-1, 0], east: [0, 1], west: [0, -1] }),
);
/** A heading is taken over this many stops. */
const HEADING_STOPS = 3;
/** It counts within about 65 degrees of a compass point. */
const HEADING_COSINE = 0.42;

/** The trains going a rider's way: by the sign, the compass, or an area or station ahead. */
export function goingToward(
  { agency, city, directory, provenance }: QuestionContext,
  signage: Signage,
  arrivals: Arrival[],
  text: string,
  closing: readonly Notice[],
): Result<Arrival[]> {
  const wanted = words(text).join(" ");
  const is = (sign: string | null | undefined): boolean =>
    wanted !== "" && words(sign ?? "").join(" ") === wanted;
  const has = (sign: string | null): boolean =>
    words(text).every((word) => words(sign ?? "").includes(word));
  const point = compassPoint(wanted);
  const isSigned: Test = (arrival) => is(signage(arrival).label) || is(signage(arrival).localWord);

  const targets = placesMeant(directory, text);
  const passesTarget: Test = (arrival) =>
    stationsAhead(arrival).some(({ complex }) => targets.includes(complex));

  function placeTests(): Test[] {
    // A word that begins several stations' names is first the one on the front of the train.
    const isLoose = targets.length > 1 &&
      targets.every(([{ name }]) => nameKey(name) !== nameKey(wanted));
    const inCity = [...agency.meets?.values() ?? []];
    const isArea = (station: Station): boolean => is(directory.areaOf(station));
    return [
      (arrival) => !isArea(arrival.station) && stationsAhead(arrival).some(isArea),
      // A railroad goes to the city where it meets the city's own system.
      (arrival) =>
        (has(city.name) || is(city.code)) &&
        stationsAhead(arrival).some(({ name }) => inCity.includes(name)),
      (arrival) => isLoose && has(arrival.destinationName),
      passesTarget,
      (arrival) =>
        is(signage(arrival).direction) || has(signage(arrival).label) ||
        has(arrival.destinationName) || has(arrival.headsign ?? null),
    ];
  }
  function compassTests(name: string): Test[] {
    const [north, east] = COMPASS.get(name)!;
    /** 1 or -1 when the agency's own name for the direction is on this axis, and so settles it. */
    const byName = (arrival: Arrival): number => {
      const named = COMPASS.get(signage(arrival).direction?.toLowerCase() ?? "") ?? [0, 0];
      return named[0] * north + named[1] * east;
    };
    return [
      (arrival) => byName(arrival) > 0,
      isSigned,
      (arrival) => byName(arrival) === 0 && headsAlong(arrival, north, east),
    ];
  }

  function tests(): Test[] {
    if (point) return compassTests(point);
    return directory.signWords.includes(wanted) || !wanted ? [isSigned] : placeTests();
  }

  for (const test of tests()) {
    const going = arrivals.filter(test);
    if (going.length === 0) continue;
    if (test === passesTarget) warnOfNamesakes(provenance, text, targets, going);
    return ok(going);
  }
  const ways = unique(
    arrivals.flatMap((
      arrival,
    ) => [signage(arrival).direction, signage(arrival).label ?? arrival.destinationName]),
  )
    .filter((way) => way !== null);
  if (ways.length === 0) return ok([]);
  const said = closing.map((notice) => ` The agency says: ${quoted(notice)}`).slice(0, 2).join("");
  return invalid(
    `No ${
      vehicleWords(arrivals.map(({ line }) => line)).one
    } listed here goes '${text}'. Those listed go ${
      listed(ways, "or")
    }; a station ahead also works.${said}`,
  );
}

function warnOfNamesakes(
  provenance: Provenance,
  text: string,
  targets: Station[][],
  going: Arrival[],
): void {
  const names = unique(
    going.flatMap(stationsAhead).filter(({ complex }) => targets.includes(complex)).map((
      { name },
    ) => name),
  );
  if (targets.length > 1 && names.some((name) => nameKey(name) !== nameKey(text))) {
    provenance.warn("question", `'${text}' was taken to mean ${listed(names, "or")}.`);
  }
}

/** Whether a direction may be a station, as against a word on a sign or a part of the city. */
export function namesPlace(directory: Directory, text: string): boolean {
  const wanted = words(text).join(" ");
  return wanted !== "" && !compassPoint(wanted) && !directory.signWords.includes(wanted) &&
    !directory.network.stations.some((station) =>
      words(directory.areaOf(station)).join(" ") === wanted
    );
}

/** The complexes that a direction could be. Of several namesakes, the rider means whichever lies ahead. */
export function placesMeant(directory: Directory, text: string): Station[][] {
  if (!namesPlace(directory, text)) return [];
  const named = directory.findStations(
    directory.byId(text) ? text : words(text).join(" "),
    "direction",
  );
  return named.ok ? named.value.map(({ station }) => station.complex) : [];
}

function compassPoint(wanted: string): string | undefined {
  return [...COMPASS.keys()].find((name) => name === wanted || name[0] === wanted);
}

function headsAlong(arrival: Arrival, north: number, east: number): boolean {
  const from = arrival.station;
  const ahead = stationsAhead(arrival);
  const to = ahead[HEADING_STOPS - 1] ?? ahead.at(-1);
  if (!to) return false;
  const up = to.lat - from.lat;
  const across = (to.lon - from.lon) * Math.cos(from.lat * Math.PI / 180);
  return up * north + across * east > HEADING_COSINE * Math.hypot(up, across);
}

/** Where the timetable's trains of this line go between here and this train's destination. */
function stationsAhead({ line, station, destination }: Arrival): Station[] {
  if (!destination) return [];
  const ways = station.calls.filter(({ pattern }) => pattern.line === line).flatMap((
    { pattern: { stations }, position },
  ) => stations.slice(position + 1, stations.indexOf(destination, position) + 1));
  return unique([...ways, destination]);
}

function words(text: string): string[] {
  return text.toLowerCase().replace(FILLER, " ").split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}
