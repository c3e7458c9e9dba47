import { z } from "zod";
import { notFound } from "../../domain/errors.ts";
import { forModel, say } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { HOUR } from "../../lib/clock.ts";
import { nextOffsetSchema, page, type PageRequest } from "../../lib/page.ts";
import type { Notice } from "../realtime/notices.ts";
import { hasBegun, isWanted, type When } from "../realtime/periods.ts";
import type { Mode } from "../timetable/modes.ts";
import type { Line, Station } from "../timetable/network.ts";
import { linesInCity, stationInCity } from "./agencies/find-in-city.ts";
import { agenciesForList, isOfModes } from "./agencies/for-modes.ts";
import { incidentSchema, toIncident } from "./incident.ts";
import { lineLabelsIn, lineLabelsSchema } from "./line-labels.ts";
import { type DatedNotice, isAboutLines, noticesDuring } from "./live/relevant-notices.ts";
import { provenanceShape } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";
import { readSpan } from "./time-arguments.ts";
import { unknownNotNone } from "./unknown-not-none.ts";

const DEFAULT_LIMIT = 50;

export const incidentsSchema = z.object({
  city: z.string(),
  stationName: z.string().optional().describe("The station asked about"),
  incidents: z.array(incidentSchema),
  totalIncidents: z.int(),
  nextOffset: nextOffsetSchema,
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type Incidents = z.infer<typeof incidentsSchema>;

export interface IncidentsQuery extends PageRequest {
  line?: string;
  station?: string;
  when?: When;
  mode?: "rail" | "bus";
  modes?: Mode[];
  from?: string;
  until?: string;
}

/** The notices that a question is about, and the agencies that they came from. */
interface Selected {
  contexts: QuestionContext[];
  notices: Notice[];
  station?: Station;
}

export async function incidents(
  context: QuestionContext,
  query: IncidentsQuery,
): Promise<Result<Incidents>> {
  const { city, provenance, now } = context;
  const span = readSpan(provenance.zone, query.from, query.until, context.now);
  if (!span.ok) return span;
  const selected =
    await (query.mode === "bus" ? busNotices(context, query) : lineNotices(context, query));
  if (!selected.ok) return unknownNotNone(selected, "incidents");
  const { contexts, notices, station } = selected.value;

  const when = query.when ?? (query.from || query.until ? "all" : "current");
  const found = noticesDuring(notices, span.value, now)
    .map(({ notice, periods }) => ({
      notice,
      periods: periods.filter((one) => isWanted(one, when, now)),
    }))
    .filter(({ periods }) => periods.length > 0);
  // What is in effect stays worst first; what is to come follows by date.
  const startOf = ({ periods: [first] }: DatedNotice): number =>
    hasBegun(first, now) ? now : first.start!;
  found.sort((a, b) => startOf(a) - startOf(b));
  for (const { agency } of contexts) {
    if (agency.announcesFutureWork || when === "current" || span.value.to < now + HOUR) continue;
    provenance.warn(
      "timetable",
      `${agency.name}'s feed lists only what is wrong now, and knows no future work. Check its website for planned closures.`,
    );
  }
  if (query.mode === "bus" && query.line && found.length === 0) {
    provenance.warn(
      "question",
      say`No notice names the route '${query.line}'.${
        forModel(" If that may not be its id, check get_bus_routes.")
      }`,
    );
  }
  const { rows, nextOffset } = page(
    found.map((dated) => toIncident(provenance.zone, dated)),
    query,
    DEFAULT_LIMIT,
  );
  return ok({
    city: city.code,
    ...station && { stationName: station.name },
    incidents: rows,
    totalIncidents: found.length,
    nextOffset,
    lineLabels: query.mode === "bus"
      ? []
      : lineLabelsIn(contexts, rows.flatMap((row) => row.linesAffected)),
    ...provenance.fields,
  });
}

async function lineNotices(
  context: QuestionContext,
  query: IncidentsQuery,
): Promise<Result<Selected>> {
  const { provenance } = context;
  const found = query.station?.trim()
    ? await stationInCity(context, query.station, "station")
    : undefined;
  if (found && !found.ok) return found;
  const named = await linesInCity(found?.value.context ?? context, query.line);
  if (!named.ok) return named;
  const contexts = found || query.line
    ? ok([named.value.context])
    : await agenciesForList(context, query.modes);
  if (!contexts.ok) return contexts;
  if (found) {
    provenance.warn(
      "method",
      "Agencies often name stations only in a notice's text, so this includes notices for the station's " +
        "lines; read each to see whether it touches the station.",
    );
  }

  const readings = await Promise.all(
    contexts.value.map(async (own) => provenance.take(await own.agency.notices(own))),
  );
  const failures = readings.filter((reading) => !reading.ok);
  if (failures.length === readings.length) return failures[0];
  for (const { error } of failures) {
    provenance.lacks("notices", say`Some incidents are unknown. ${error}`);
  }
  const { lines } = named.value;
  const regular = found?.value.station.complex.flatMap((one) =>
    found.value.context.directory.regularLines(one)
  );
  const notices = readings.flatMap((reading) => reading.ok ? reading.value : []).filter((notice) =>
    (!lines || isAboutLines(notice, lines)) &&
    (!query.modes || notice.lines.some((line) => isOfModes(line, query.modes))) &&
    (!found || isAboutStation(notice, found.value.station, regular!))
  );
  return ok({ contexts: contexts.value, notices, station: found?.value.station });
}

function isAboutStation(notice: Notice, { complex }: Station, lines: Line[]): boolean {
  return complex.some((record) => notice.stations.includes(record)) ||
    lines.some((line) => notice.linesThroughout.includes(line));
}

async function busNotices(
  context: QuestionContext,
  { line, station }: IncidentsQuery,
): Promise<Result<Selected>> {
  const { city, agency, provenance } = context;
  if (!agency.buses) {
    return notFound(
      say`Headway has no separate bus notices for ${city.name}.${forModel(" Leave out mode.")}`,
    );
  }
  const all = provenance.take(await agency.buses.notices(context));
  if (!all.ok) return all;
  if (station) {
    provenance.warn("question", "Bus notices name no stations, so the station was not used.");
  }
  const route = line?.replace(/\b(route|bus|line|the)\b/gi, "").trim().toUpperCase();
  const notices = all.value.filter(({ lineIds }) =>
    !route || lineIds.length === 0 || lineIds.some((id) => id.toUpperCase() === route)
  );
  return ok({ contexts: [context], notices });
}
