import { invalid } from "../../../domain/errors.ts";
import { argumentWords, either, say } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { MINUTE } from "../../../lib/clock.ts";
import type { Mode } from "../../timetable/modes.ts";
import type { Line } from "../../timetable/network.ts";
import { linesInCity } from "../agencies/find-in-city.ts";
import { withAmendments } from "../agencies/load-agencies.ts";
import type { Forecast } from "../forecast.ts";
import type { QuestionContext } from "../question-context.ts";
import { readAskedTime } from "../time-arguments.ts";
import { type OnVehicle, readAboard } from "./aboard.ts";
import { type Ends, type EndsQuery, readEnds } from "./ends.ts";

const DEFAULT_MAX_TRANSFERS = 4;
/** A time this little in the past is a client's "now". */
const CLOCK_SLACK_SECONDS = 5 * MINUTE;

export interface JourneyQuery extends EndsQuery {
  aboard?: string;
  departAt?: string;
  arriveBy?: string;
  stepFree?: boolean;
  maxTransfers?: number;
  avoidLines?: string[];
  minChangeMinutes?: number;
  last?: boolean;
}

/** A query, understood. */
export interface JourneyRequest extends Ends {
  aboard: OnVehicle | undefined;
  forecast: Forecast | undefined;
  time: number;
  arriveBy: boolean;
  isPast: boolean;
  wantsLast: boolean;
  maxRides: number;
  minTransferSeconds: number;
  modes: readonly Mode[] | undefined;
  avoided: ReadonlySet<Line>;
}

export async function readRequest(
  inCity: QuestionContext,
  query: JourneyQuery,
): Promise<Result<JourneyRequest>> {
  const { now } = inCity;
  const tripRef = query.aboard?.trim();
  if (!tripRef && query.from === undefined) {
    return invalid(
      either(
        "Give from, or aboard with the tripRef of the vehicle that the rider is on.",
        "Say where you are starting from.",
      ),
    );
  }
  const clash = (["from", "departAt", "arriveBy", "last"] as const).find((name) => query[name]);
  if (tripRef && clash) {
    return invalid(
      say`${either("With aboard, the", "The")} journey starts on that vehicle now. Leave out ${
        argumentWords(clash)
      }.`,
    );
  }
  if (query.departAt && query.arriveBy) {
    return invalid(
      either(
        "Give departAt or arriveBy, not both.",
        "Give a time to leave or a time to arrive, not both.",
      ),
    );
  }
  if (query.last && query.arriveBy) {
    return invalid(
      either(
        "Give last or arriveBy, not both. With last, departAt says which day is meant.",
        "Ask for the last journey or give a time to arrive, not both.",
      ),
    );
  }
  const arriveBy = Boolean(query.arriveBy);
  const argument = arriveBy ? "arriveBy" : "departAt";
  const asked = readAskedTime(inCity, query[argument], argument);
  if (!asked.ok) return asked;
  const context = withAmendments(inCity, asked.value);
  const aboard = tripRef ? await readAboard(context, tripRef) : ok(undefined);
  if (!aboard.ok) return aboard;
  const ends = await readEnds(context, query, aboard.value);
  if (!ends.ok) return ends;
  const avoided = await findLines(context, query.avoidLines ?? []);
  if (!avoided.ok) return avoided;
  const isPast = asked.value < now - CLOCK_SLACK_SECONDS;
  return ok({
    ...ends.value,
    aboard: aboard.value,
    forecast: isPast ? undefined : await context.forecaster?.forecastFor(ends.value.contexts),
    time: isPast || arriveBy ? asked.value : Math.max(asked.value, now),
    arriveBy,
    isPast,
    wantsLast: query.last ?? false,
    maxRides: (query.maxTransfers ?? DEFAULT_MAX_TRANSFERS) + 1,
    minTransferSeconds: Math.ceil((query.minChangeMinutes ?? 0) * MINUTE),
    modes: query.modes,
    avoided: avoided.value,
  });
}

async function findLines(
  context: QuestionContext,
  names: readonly string[],
): Promise<Result<Set<Line>>> {
  const lines = new Set<Line>();
  for (const name of names.filter((one) => one.trim())) {
    const found = await linesInCity(context, name);
    if (!found.ok) return found;
    for (const line of found.value.lines ?? found.value.context.directory.network.lines) {
      lines.add(line);
    }
  }
  return ok(lines);
}
