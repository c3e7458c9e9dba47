import { z } from "zod";
import { ok, type Result } from "../../../domain/result.ts";
import { nameKey } from "../../../domain/words/words.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import { LONGEST_PAGE_CHARACTERS, page } from "../../../lib/page.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import { timekeepingOf } from "../../realtime/trip-instances.ts";
import type { Line } from "../../timetable/network.ts";
import { withAmendments } from "../agencies/load-agencies.ts";
import type { Forecast } from "../forecast.ts";
import { incidentSchema, toIncident } from "../incident.ts";
import { lineLabelsIn, lineLabelsSchema } from "../line-labels.ts";
import { noticesDuring } from "../live/relevant-notices.ts";
import { type Provenance, provenanceShape } from "../provenance.ts";
import type { QuestionContext } from "../question-context.ts";
import { readAskedTime } from "../time-arguments.ts";
import { type AgencyBoard, agencyBoard, MOST_INCIDENTS, warnOfShown } from "./agency-board.ts";
import { spanOfBoard, timeShown } from "./arrivals.ts";
import { goingToward } from "./direction-filter.ts";
import { type BoardQuery, findBoards } from "./find-board.ts";
import { type Prediction, predictionSchema, toPrediction } from "./prediction.ts";
import { whyEmpty } from "./why-empty.ts";

const UNKNOWN_DIRECTION = 2;
const DEFAULT_LIMIT = 3;
/** What a default board's rows and notices may take, which leaves it under 30,000 characters. */
const DEFAULT_CHARACTERS = 26_500;

const SURELY_FITTING_ROWS = 20;

export const boardSchema = z.object({
  city: z.string(),
  station: z.string(),
  stationName: z.string(),
  stationIds: z.array(z.string()),
  predictions: z.array(predictionSchema),
  incidents: z.array(incidentSchema).describe(
    "Notices that name this station, or suspend its lines",
  ),
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type Board = z.infer<typeof boardSchema>;

interface Row {
  board: AgencyBoard;
  arrival: Arrival;
}

export async function stationBoard(
  inCity: QuestionContext,
  query: BoardQuery,
): Promise<Result<Board>> {
  const { city, provenance, now } = inCity;
  const time = readAskedTime(inCity, query.at, "at");
  if (!time.ok) return time;
  const found = await findBoards(withAmendments(inCity, time.value), query);
  if (!found.ok) return found;
  const boards = await Promise.all(found.value.map((one) => agencyBoard(one, time.value)));
  const rows = rowsGoing(boards, query.direction);
  if (!rows.ok) return rows;

  const incidents = [
    boards.flatMap((board) => board.closing),
    boards.flatMap((board) => board.posted),
  ]
    .flatMap((notices) => noticesDuring(notices, spanOfBoard(time.value), now))
    .slice(0, MOST_INCIDENTS).map((dated) => toIncident(provenance.zone, dated));
  const forecast = await inCity.forecaster?.forecastFor(boards.map(({ context }) => context));
  const { shown, predictions } = nextFew(
    provenance,
    withoutTwins(rows.value, now),
    query.limit,
    forecast,
    JSON.stringify(incidents).length,
  );
  const [{ context, scope, closing }] = boards;
  if (shown.length === 0) {
    provenance.warn("service", whyEmpty(context, scope, query.direction, closing.length > 0));
  }
  for (const board of boards) {
    warnOfShown(board, shown.filter((row) => row.board === board).map(({ arrival }) => arrival));
  }
  const named = [
    ...predictions.map(({ line }) => line),
    ...incidents.flatMap((one) => one.linesAffected),
  ];
  const [{ station }] = found.value;
  return ok({
    city: city.code,
    station: station.id,
    stationName: station.name,
    stationIds: boards.flatMap(({ scope }) => scope.stations.map(({ id }) => id)),
    predictions,
    incidents,
    lineLabels: lineLabelsIn(boards.map(({ context }) => context), named),
    ...provenance.fields,
  });
}

/** A direction need be known to only one of the agencies. */
function rowsGoing(boards: AgencyBoard[], direction: string | undefined): Result<Row[]> {
  const going = boards.map(({ context, signage, arrivals, closing }) =>
    direction?.trim() ? goingToward(context, signage, arrivals, direction, closing) : ok(arrivals)
  );
  const rows = going.flatMap((some, at) =>
    some.ok ? some.value.map((arrival) => ({ board: boards[at], arrival })) : []
  );
  return rows.length === 0 && going.find((some) => !some.ok) || ok(rows);
}

/** Soonest first. A vehicle that is in two agencies' feeds stands once, as the one that predicts it has it. */
function withoutTwins(rows: Row[], now: number): Row[] {
  if (rows.every(({ board }) => board === rows[0].board)) return rows;
  const twins = Map.groupBy(rows, ({ board, arrival: { line, destinationName, time, call } }) => {
    const due = call && timekeepingOf(call.trip, call.position).scheduled || time;
    const name = board.context.directory.lines.nameOf(line);
    return JSON.stringify([
      nameKey(name),
      nameKey(destinationName),
      Math.floor((due ?? 0) / MINUTE),
    ]);
  });
  const order = ({ arrival }: Row): number => timeShown(arrival, now) ?? Number.MAX_SAFE_INTEGER;
  return [...twins.values()].flatMap((alike) => {
    const { board } = alike.find(({ arrival }) => !arrival.isTimetabled) ?? alike[0];
    return alike.filter((row) => row.board === board);
  }).sort((a, b) => order(a) - order(b));
}

/** As many for each line and direction as are asked for, or as fit in an answer. */
function nextFew(
  provenance: Provenance,
  rows: Row[],
  limit: number | undefined,
  forecast: Forecast | undefined,
  taken: number,
): { shown: Row[]; predictions: Prediction[] } {
  const counts = new Map<Line, number[]>();
  const ranked = rows.map((row) => {
    const { line, direction = UNKNOWN_DIRECTION } = row.arrival;
    return { ...row, rank: ++getOrInsert(counts, line, () => [0, 0, 0])[direction] };
  }).filter(({ rank }) => rank <= (limit ?? DEFAULT_LIMIT));
  const wanted = ranked.map((row) => ({
    ...row,
    prediction: toPrediction(
      row.board.context,
      row.arrival,
      row.board.signage(row.arrival),
      forecast,
    ),
  }));
  // Measuring costs as much as writing the answer, and most boards are far too short to need it.
  if (wanted.length <= SURELY_FITTING_ROWS) {
    return {
      shown: wanted,
      predictions: wanted.map(({ prediction }) => prediction),
    };
  }
  const firstOfEach = wanted.toSorted((a, b) => a.rank - b.rank).map(({ prediction }) =>
    prediction
  );
  const reserved = limit === undefined ? LONGEST_PAGE_CHARACTERS - DEFAULT_CHARACTERS + taken : 0;
  const fitting = new Set(page(firstOfEach, { limit: wanted.length }, 0, reserved).rows);
  const shown = wanted.filter(({ prediction }) => fitting.has(prediction));
  // By default a board has no set length, so it is cut only when a line is left off it.
  if (ranked.filter(({ rank }) => limit !== undefined || rank === 1).length > shown.length) {
    provenance.warn(
      "cut",
      `These are ${shown.length} of ${ranked.length}, the soonest of each line; name a line for the rest.`,
    );
  }
  return { shown, predictions: shown.map(({ prediction }) => prediction) };
}
