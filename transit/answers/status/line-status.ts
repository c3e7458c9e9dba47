import { z } from "zod";
import { say } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { unique } from "../../../lib/collections.ts";
import { page } from "../../../lib/page.ts";
import { median, roundToTenth } from "../../../lib/statistics.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import type { Mode } from "../../timetable/modes.ts";
import type { Line } from "../../timetable/network.ts";
import { linesInCity } from "../agencies/find-in-city.ts";
import { agenciesForList, isOfModes } from "../agencies/for-modes.ts";
import { withAmendments } from "../agencies/load-agencies.ts";
import { lineLabelsIn, lineLabelsSchema } from "../line-labels.ts";
import { type ArrivalBoards, readBoards } from "../live/arrival-boards.ts";
import { isAboutLines, noticesDuring } from "../live/relevant-notices.ts";
import { provenanceShape } from "../provenance.ts";
import type { QuestionContext } from "../question-context.ts";
import { boardsFor, OLDEST_WHILE_FAILING_SECONDS } from "./evidence.ts";
import { WORST_FIRST } from "./findings.ts";
import { type Fleet, fleetOfTrips, fleetOfVehicles } from "./fleet.ts";
import { spanAround } from "./headways.ts";
import { judgeLine, type LineStatus, lineStatusSchema, NO_NOTICES } from "./judge-line.ts";

const MOST_LINES = 100;

export const serviceStatusSchema = z.object({
  city: z.string(),
  summary: z.object({
    linesRunning: z.int().describe("Lines known to have trains"),
    linesGood: z.int(),
    linesUnknown: z.int().describe("Lines that could not be judged; they are not good ones"),
    medianGapMinutes: z.number().nullable().describe(
      "The median of the running lines' gaps, each direction counted once",
    ),
  }),
  lines: z.array(lineStatusSchema).describe("Worst first; an express variant counts with its line"),
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type ServiceStatus = z.infer<typeof serviceStatusSchema>;

export async function lineStatus(
  inCity: QuestionContext,
  { line, modes }: { line?: string; modes?: Mode[] },
): Promise<Result<ServiceStatus>> {
  const { city, provenance, now } = inCity;
  const context = withAmendments(inCity, now);
  const asked = await linesInCity(context, line);
  if (!asked.ok) return asked;
  const contexts = line?.trim() ? ok([asked.value.context]) : await agenciesForList(context, modes);
  if (!contexts.ok) return contexts;
  const judged = await Promise.all(contexts.value.map((own) => {
    const { lines } = own.directory;
    const wanted = asked.value.lines ?? lines.inService.filter((one) => isOfModes(one, modes));
    return judgeLines(own, unique(wanted.map((one) => lines.base(one))));
  }));
  const all = judged.flat().sort((a, b) =>
    WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status)
  );
  const { rows } = page(all, {}, MOST_LINES);
  if (rows.length < all.length) {
    provenance.warn(
      "cut",
      `These are the worst ${rows.length} of ${all.length} lines; ask for any other by name.`,
    );
  }
  return ok({
    city: city.code,
    summary: summarise(all),
    lines: rows,
    lineLabels: lineLabelsIn(contexts.value, rows.map((row) => row.line)),
    ...provenance.fields,
  });
}

async function judgeLines(context: QuestionContext, lines: Line[]): Promise<LineStatus[]> {
  const { agency, directory, provenance, now } = context;
  const [feeds, read, positions] = await Promise.all([
    readBoards(context, lines, false),
    agency.notices(context),
    agency.vehiclePositions?.read(context).then((reading) => provenance.take(reading)),
  ]);
  const notices = provenance.take(read);
  if (!notices.ok) {
    provenance.lacks(
      "notices",
      say`Notices could not be checked, so no line can be called good. ${notices.error}`,
    );
  }
  if (positions && !positions.ok) {
    provenance.lacks("positions", say`Trains could not be counted. ${positions.error}`);
  }
  provenance.consultTimetable(directory.network, now, agency.name);
  const known = notices.ok ? notices.value : [];
  const current = noticesDuring(known, { from: now, to: now }, now).map(({ notice }) => notice);
  const closures = closuresDuring(known, spanAround(now), now);

  function fleetOf(line: Line, boards: Result<ArrivalBoards>): Fleet | undefined {
    if (positions) {
      const { stalledAfterSeconds } = agency.vehiclePositions!;
      return positions.ok
        ? fleetOfVehicles(positions.value.vehicles, line, stalledAfterSeconds)
        : undefined;
    }
    const feed = boards.ok && !boards.value.isEmpty ? boards.value.trips : undefined;
    const trips = directory.lines.withVariants(line).flatMap((one) => feed?.onLine(one) ?? []);
    return feed && (feed.isComplete || trips.length > 0)
      ? fleetOfTrips(trips, line, now)
      : undefined;
  }

  const judged = await mapInTurns(lines, (line) => {
    const boards = boardsFor(context, line, feeds);
    const variants = directory.lines.withVariants(line);
    return judgeLine(context, line, {
      boards,
      fleet: fleetOf(line, boards),
      notices: current.filter((notice) => isAboutLines(notice, variants)),
      hasNotices: read.ok &&
        !(read.value.failure && read.value.secondsSinceFetch > OLDEST_WHILE_FAILING_SECONDS),
      closures,
    });
  });
  // Where only the notices are lacking, that has been said.
  const unknown = lines.filter((_, index) => {
    const { status, reasons } = judged[index];
    return status === "unknown" && (notices.ok || reasons.some((reason) => reason !== NO_NOTICES));
  });
  if (unknown.length > 0) {
    provenance.lacks(
      "predictions",
      `There is too little live data to judge ${directory.lines.spoken(unknown)} by.`,
    );
  }
  return judged;
}

function summarise(lines: LineStatus[]): ServiceStatus["summary"] {
  const running = lines.filter(({ status, trainsRunning }) =>
    status === "unknown" ? trainsRunning : status !== "suspended" && status !== "not_running"
  );
  const headway = median(
    running.flatMap(({ directions }) => directions.flatMap((way) => way.medianGapMinutes ?? [])),
  );
  return {
    linesRunning: running.length,
    linesGood: running.filter(({ status }) => status === "good").length,
    linesUnknown: lines.filter(({ status }) => status === "unknown").length,
    medianGapMinutes: headway === null ? null : roundToTenth(headway),
  };
}
