import { z } from "zod";
import { either, listedWords, say, withId } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { unique } from "../../lib/collections.ts";
import {
  LONGEST_PAGE_CHARACTERS,
  nextOffsetSchema,
  page,
  type PageRequest,
} from "../../lib/page.ts";
import { counted } from "../../lib/wording.ts";
import type { LineLabel } from "../places/line-directory.ts";
import type { Mode } from "../timetable/modes.ts";
import type { Station } from "../timetable/network.ts";
import { agencyNamedFor, lineInCity } from "./agencies/find-in-city.ts";
import { agenciesForList, isServedBy } from "./agencies/for-modes.ts";
import { ownerOf, withAgency } from "./agencies/load-agencies.ts";
import { lineLabelsIn, lineLabelsSchema } from "./line-labels.ts";
import { type Notes, notesShape } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";

const DEFAULT_SEARCH_LIMIT = 10;
const MOST_UNPAGED = 500;
const STATIONS_BETWEEN_REPORTS = 100;

export const coordinatesSchema = z.object({ lat: z.number(), lon: z.number() });

const addressSchema = z.object({
  street: z.string().optional(),
  city: z.string().optional(),
  state: z.string().optional(),
  zip: z.string().optional(),
});

export const stationSchema = z.object({
  id: z.string(),
  name: z.string(),
  lines: z.array(z.string()).describe("Lines that stop here on a weekday"),
  coordinates: coordinatesSchema,
  address: addressSchema.nullable(),
});

const listEnding = { lineLabels: lineLabelsSchema, ...notesShape };

export const stationSearchSchema = z.object({
  city: z.string(),
  query: z.string(),
  results: z.array(stationSchema),
  ...listEnding,
});

export const lineStationsSchema = z.object({
  city: z.string(),
  line: z.string(),
  stations: z.array(stationSchema),
  branches: z.array(z.object({ name: z.string(), stationIds: z.array(z.string()) })),
  ...listEnding,
});

export const allStationsSchema = z.object({
  city: z.string(),
  totalStations: z.int(),
  stations: z.array(stationSchema),
  nextOffset: nextOffsetSchema,
  ...listEnding,
});

export type StationRecord = z.infer<typeof stationSchema>;
export type StationSearch = z.infer<typeof stationSearchSchema>;
export type LineStations = z.infer<typeof lineStationsSchema>;
export type AllStations = z.infer<typeof allStationsSchema>;

/** Makes the records that answers carry, with addresses where the agency has them. */
export async function stationRecorder(
  context: QuestionContext,
): Promise<(station: Station) => StationRecord> {
  const addresses = (await context.agency.stationDetails?.(context.work))?.addresses;
  if (context.agency.stationDetails && !addresses) {
    context.provenance.lacks("addresses", "Street addresses are unavailable just now.");
  }
  return (station) => ({
    id: station.id,
    name: station.name,
    lines: context.directory.regularLines(station).map(({ id }) => id),
    coordinates: { lat: station.lat, lon: station.lon },
    address: addresses?.get(station.id) ?? null,
  });
}

/** The same, for stations of several agencies. */
export async function recorderFor(
  contexts: readonly QuestionContext[],
): Promise<(station: Station) => StationRecord> {
  const recorders = await Promise.all(contexts.map(stationRecorder));
  return (station) => recorders[contexts.indexOf(ownerOf(contexts, station))](station);
}

export function endOfList(
  contexts: readonly QuestionContext[],
  records: StationRecord[],
): Notes & { lineLabels: LineLabel[] } {
  const lineLabels = lineLabelsIn(contexts, records.flatMap((record) => record.lines));
  return { lineLabels, ...contexts[0].provenance.notes };
}

export async function searchStations(
  context: QuestionContext,
  { query, limit, modes }: { query: string; limit?: number; modes?: Mode[] },
): Promise<Result<StationSearch>> {
  const search = await whereToSearch(context, query, modes);
  if (!search.ok) return search;
  const { contexts, text } = search.value;
  const matches = contexts.flatMap(({ directory }) => directory.search(text))
    .map((best) => unique([best, ...best.complex]).filter((station) => isServedBy(station, modes)));
  const all = matches.flat();
  const shown = limit === undefined ? wholeComplexes(matches) : all.slice(0, limit);
  if (shown.length < all.length) {
    context.provenance.warn(
      "cut",
      say`These are the best ${shown.length} of ${all.length} ${
        either("records; raise limit for more", "matches")
      }.`,
    );
  }
  if (all.length === 0 && !modes && context.city.agencies.length > 1) {
    context.provenance.warn(
      "question",
      say`Only the city's main system was searched; ${
        either("give modes", "ask for trains, buses or ferries")
      } to search the others.`,
    );
  }
  const results = shown.map(await recorderFor(contexts));
  return ok({ city: context.city.code, query, results, ...endOfList(contexts, results) });
}

async function whereToSearch(
  context: QuestionContext,
  query: string,
  modes: Mode[] | undefined,
): Promise<Result<{ contexts: QuestionContext[]; text: string }>> {
  const naming = agencyNamedFor(context, query);
  const own = naming && await withAgency(context, naming.agency);
  if (own) return own.ok ? ok({ contexts: [own.value], text: naming.rest }) : own;
  const contexts = await agenciesForList(context, modes);
  return contexts.ok ? ok({ contexts: contexts.value, text: query }) : contexts;
}

/** The default limit never cuts a complex in two. */
function wholeComplexes(matches: Station[][]): Station[] {
  const shown: Station[] = [];
  for (const records of matches) if (shown.length < DEFAULT_SEARCH_LIMIT) shown.push(...records);
  return shown;
}

export async function stationsByLine(
  inCity: QuestionContext,
  lineCode: string,
): Promise<Result<LineStations>> {
  const found = await lineInCity(inCity, lineCode);
  if (!found.ok) return found;
  const { context, line } = found.value;
  const { city, directory, provenance } = context;
  const shape = directory.shape(line);
  if (shape.occasional.length > 0) {
    provenance.warn(
      "timetable",
      say`At night, at weekends or on a few trips, the line also calls at ${
        counted(shape.occasional.length, "other station")
      }: ${listedWords(shape.occasional.map(({ id, name }) => withId(name, id)))}.`,
    );
  }
  const stations = shape.stations.map(await stationRecorder(context));
  const branches = shape.branches.map((branch) => ({
    name: `${branch[0].name} to ${branch.at(-1)!.name}`,
    stationIds: branch.map(({ id }) => id),
  }));
  return ok({
    city: city.code,
    line: line.id,
    stations,
    branches,
    ...endOfList([context], stations),
  });
}

export async function allStations(
  context: QuestionContext,
  { modes, ...asked }: PageRequest & { modes?: Mode[] },
): Promise<Result<AllStations>> {
  const contexts = await agenciesForList(context, modes);
  if (!contexts.ok) return contexts;
  const networks = contexts.value.map(({ directory }) => directory.network);
  const all = networks.flatMap(({ stations }) => stations).filter((station) =>
    isServedBy(station, modes)
  );
  const toRecord = await recorderFor(contexts.value);
  const records = all.map((station, index) => {
    const done = index + 1;
    if (done % STATIONS_BETWEEN_REPORTS === 0 || done === all.length) {
      context.work.onProgress?.({ done, total: all.length, message: "Listing stations" });
    }
    return toRecord(station);
  });
  const isWhole = all.length <= MOST_UNPAGED && asked.limit === undefined && !asked.offset;
  const labelCharacters = JSON.stringify(endOfList(contexts.value, records).lineLabels).length;
  const { rows: stations, nextOffset } = isWhole
    ? { rows: records, nextOffset: null }
    : page(records, asked, MOST_UNPAGED, Math.min(labelCharacters, LONGEST_PAGE_CHARACTERS / 2));
  const skipped = networks.reduce((sum, { skippedTrips }) => sum + skippedTrips, 0);
  if (skipped > 0) {
    context.provenance.warn(
      "timetable",
      `Left out of the timetable, wholly or in part, as unreadable: ${counted(skipped, "trip")}.`,
    );
  }
  return ok({
    city: context.city.code,
    totalStations: all.length,
    stations,
    nextOffset,
    ...endOfList(contexts.value, stations),
  });
}
