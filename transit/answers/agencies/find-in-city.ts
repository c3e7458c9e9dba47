import { followedBy, notFound } from "../../../domain/errors.ts";
import { either, listedWords, type Said, say, withId } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { splitPlain } from "../../../domain/words/words.ts";
import { isWithin } from "../../../lib/geography.ts";
import type { Agency } from "../../city/agency.ts";
import type { City } from "../../city/city.ts";
import { ambiguousStation, type FoundStation } from "../../places/directory.ts";
import type { Mode } from "../../timetable/modes.ts";
import type { Line } from "../../timetable/network.ts";
import type { QuestionContext } from "../question-context.ts";
import { loadAgencies, mayRun, withAgency } from "./load-agencies.ts";

/** Stations of one name that are all this close are one place to a rider. */
export const ONE_PLACE_METERS = 600;

/** A corner, or the number on a bus stop's sign. */
const STREET_STOP = /[/&+@]| (at|and) |^\s*\d{5,}\s*$/i;

/** "5 Av/E 42 St". Riders leave the E out, and no station's name has both. */
const AS_ON_A_BUS_STOP = /^(?=.*\/).*\b[EW] \d/i;

export interface StationInCity extends FoundStation {
  context: QuestionContext;
}

/** An agency that some text names, and what is left of the text. */
interface Naming {
  agency: Agency;
  rest: string;
}

/** The stations that a name could mean, one for each complex. The first agency to know the name has it. */
export async function stationsInCity(
  context: QuestionContext,
  text: string,
  argument: string,
  modes?: readonly Mode[],
): Promise<Result<StationInCity[]>> {
  const inAgency = (own: QuestionContext, name: string): Result<StationInCity[]> => {
    const found = own.directory.findStations(name, argument);
    return found.ok ? ok(found.value.map((one) => ({ ...one, context: own }))) : found;
  };
  if (context.city.agencies.length === 1) return inAgency(context, text);
  const naming = agencyNamedFor(context, text);
  if (naming) {
    const own = await withAgency(context, naming.agency);
    return own.ok ? inAgency(own.value, naming.rest) : own;
  }
  const inFirst = inAgency(context, text);
  const isKnown = inFirst.ok && !AS_ON_A_BUS_STOP.test(text) && mayRun(context.agency, modes) &&
    context.directory.knowsAsWritten(text);
  if (isKnown || !inFirst.ok && inFirst.error.kind !== "not_found") return inFirst;
  // Another agency's name as written beats a typo of the first's. Its own typos are not guessed at.
  const knows = (own: QuestionContext): boolean =>
    own !== context && own.directory.knowsAsWritten(text);
  const mayBeStop = modes !== undefined || STREET_STOP.test(text);
  let { loaded, failures } = await loadAgencies(context, modes, mayBeStop ? "needed" : "left out");
  if (!inFirst.ok && !loaded.some(knows)) {
    ({ loaded, failures } = await loadAgencies(context, modes));
  }
  const others = loaded.filter(knows)
    .flatMap((own) => {
      const found = inAgency(own, text);
      return found.ok ? found.value : [];
    });
  const isWholeName = ({ station }: StationInCity): boolean =>
    squeezed(station.name) === squeezed(text);
  if (others.some(isWholeName)) return ok(others.filter(isWholeName));
  const isElsewhere = context.city.local.names?.elsewhere?.some((name) =>
    squeezed(name) === squeezed(text)
  );
  if (others.length > 0 && !isElsewhere) return ok(others);
  if (inFirst.ok) return inFirst;
  const alike = loaded.filter((own) => own !== context).flatMap(({ agency, directory }) => {
    const station = directory.named(text);
    return station
      ? [say`The closest on ${agency.name} is ${withId(station.name, station.id)}.`]
      : [];
  });
  return followedBy(inFirst.error, ...alike, ...failures);
}

/** For a question about one station. */
export async function stationInCity(
  context: QuestionContext,
  text: string,
  argument: string,
): Promise<Result<StationInCity>> {
  const found = await stationsInCity(context, text, argument);
  if (!found.ok) return found;
  return found.value.length === 1 ? ok(found.value[0]) : askWhich(found.value, text, argument);
}

export function askWhich(
  found: readonly StationInCity[],
  text: string,
  argument: string,
): Result<never> {
  const candidates = found.map(({ station, context: { directory, agency, city } }) => ({
    id: station.id,
    label: directory.label(station) + (agency === city.agencies[0] ? "" : `, ${agency.name}`),
  }));
  return ambiguousStation(text, argument, candidates);
}

export function isOnePlace(found: readonly FoundStation[]): boolean {
  return found.every((a) =>
    found.every((b) => a === b || isWithin(a.station, b.station, ONE_PLACE_METERS))
  );
}

export interface LinesInCity {
  context: QuestionContext;
  /** Undefined for all of the agency's. */
  lines: Line[] | undefined;
}

/** For a filter. An agency's name alone means all its lines, and no text all the first agency's. */
export function linesInCity(
  context: QuestionContext,
  text: string | undefined,
): Promise<Result<LinesInCity>> {
  if (!text?.trim()) return Promise.resolve(ok({ context, lines: undefined }));
  return inFirstToKnow(context, text, (own, name) => {
    const lines = own.directory.lines.matching(name);
    return lines.ok ? ok({ context: own, lines: lines.value }) : lines;
  });
}

/** For an answer about one line. */
export function lineInCity(
  context: QuestionContext,
  text: string,
): Promise<Result<{ context: QuestionContext; line: Line }>> {
  return inFirstToKnow(context, text, (own, name) => {
    const line = own.directory.lines.find(name);
    return line.ok ? ok({ context: own, line: line.value }) : line;
  });
}

async function inFirstToKnow<T>(
  context: QuestionContext,
  text: string,
  find: (own: QuestionContext, name: string) => Result<T>,
): Promise<Result<T>> {
  const inFirst = find(context, text);
  if (inFirst.ok || inFirst.error.kind !== "not_found") return inFirst;
  const naming = agencyNamedIn(context, text);
  if (naming) {
    const own = await withAgency(context, naming.agency);
    return own.ok ? find(own.value, naming.rest) : own;
  }
  let failures: Said[] = [];
  for (const lastOnes of ["left out", "needed"] as const) {
    const agencies = await loadAgencies(context, undefined, lastOnes);
    const inOther = agencies.loaded.filter((own) => own !== context).map((own) => find(own, text))
      .find((found) => found.ok || found.error.kind !== "not_found");
    if (inOther) return inOther;
    failures = agencies.failures;
  }
  return followedBy(inFirst.error, ...failures);
}

/** A further agency, by an id's prefix, or by its name before or after the rest. */
function agencyNamedIn({ city }: QuestionContext, text: string): Naming | undefined {
  const further = city.agencies.slice(1);
  const byPrefix = further.find(({ code }) => text.trim().toLowerCase().startsWith(`${code}:`));
  if (byPrefix) return { agency: byPrefix, rest: text.trim() };
  const words = text.split(/[\s,()-]+/).filter(Boolean);
  for (let length = Math.min(words.length, 5); length > 0; length--) {
    const splits = [
      { name: words.slice(0, length), rest: words.slice(length) },
      { name: words.slice(-length), rest: words.slice(0, -length) },
    ];
    for (const { name, rest } of splits) {
      const agency = further.find((one) => isCalled(one, name.join(" ")));
      if (agency) return { agency, rest: rest.join(" ") };
    }
  }
}

/** The same, for a station's name. "South Ferry" is one, even where an agency is called "ferry". */
export function agencyNamedFor(context: QuestionContext, text: string): Naming | undefined {
  const { directory } = context;
  const naming = directory.byId(text) ? undefined : agencyNamedIn(context, text);
  if (!naming?.rest || naming.agency.isLoadedLast && directory.knowsAsWritten(text)) {
    return undefined;
  }

  const isPartOfName = directory.named(text)?.complex.some(({ name }) =>
    squeezed(name).includes(squeezed(text))
  );
  return isPartOfName ? undefined : naming;
}

export function agencyCalled(city: City, text: string): Result<Agency> {
  const found = city.agencies.find((agency) => isCalled(agency, text));
  if (found) return ok(found);
  const known = city.agencies.map(({ code, name }) => either(`${code} (${name})`, name));
  return notFound(say`${city.name} has no agency '${text}'. Use ${listedWords(known, "or")}.`);
}

export function isCalled({ code, name, aliases = [] }: Agency, text: string): boolean {
  return [code, name, name.replace(/^the /, ""), ...aliases].map(squeezed).includes(squeezed(text));
}

function squeezed(text: string): string {
  return splitPlain(text).join("");
}
