import { daysFrom } from "../../../domain/calendar-day.ts";
import { invalid } from "../../../domain/errors.ts";
import { Headways } from "../../../domain/headways.ts";
import { either, forModel, say, sentences } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { page, type PageRequest } from "../../../lib/page.ts";
import { percentOf, toMinutes } from "../../../lib/statistics.ts";
import { hasStops } from "../../store/dataset.ts";
import { some } from "../../wording.ts";
import { headerOf } from "../header.ts";
import { cutShort } from "../listing.ts";
import type { ByStop } from "../schemas/answers.ts";
import { scoreTimepoints } from "../score.ts";
import { isDayAsked, type Selection } from "../selection.ts";
import { NO_TIMEPOINTS, sumOf, tallyTrips } from "../tally.ts";
import { directionsOf, type RouteDirection, stopOf } from "./directions.ts";
import {
  type Bunching,
  bunching,
  exportHeadways,
  gatherCalls,
  type Punctuality,
  punctuality,
  type Segment,
  segments,
} from "./stop-figures.ts";

const MOST_ROUTES_NAMED = 30;
const DEFAULT_LIMIT = 200;
/** A segment run by a smaller share of the busiest one's trips cannot be the worst. */
const RARELY_RUN = 0.1;

interface Stop {
  stop: string;
  direction: string;
  /** As the dataset has them. */
  stopId: string;
  directionId: string | null;
}

export async function byStop(asked: Selection, request: PageRequest): Promise<Result<ByStop>> {
  const { dataset, scope } = asked;
  if (!hasStops(dataset)) {
    return invalid(
      sentences(
        `"${dataset.name}" has a row for each trip, not for each stop.`,
        say`${
          either("otp_breakdown", "The on-time breakdown")
        } tells time lost before leaving from time lost on the way.`,
        dataset.isSample
          ? 'The sample with stops is the dataset "sample-stops".'
          : "If its rows are stops, name the stop column in the profile.",
      ),
    );
  }
  const routes = scope.names.route ?? dataset.names.route;
  if (routes.length !== 1) {
    return invalid(`Name one route: ${some(routes.map(({ id }) => id), MOST_ROUTES_NAMED)}.`, {
      argument: "route",
      candidates: routes.slice(0, MOST_ROUTES_NAMED).map(({ id }) => ({ id, label: id })),
    });
  }
  const directions = await directionsOf(asked);
  const stops = stopsOf(directions, dataset.stopNames);
  if (stops.length > 0) await gatherCalls(asked, directions);
  const isSomeTrips = Boolean(scope.names.vehicle ?? scope.names.driver ?? scope.names.depot);
  const atStops = stops.length > 0 ? await punctuality(asked) : [];
  const segmentTimes = stops.length > 0 ? await segments(asked) : [];
  const hasWaits = stops.length > 0 && !isSomeTrips;
  const waited = hasWaits ? await headwaysAt(asked, routes[0].id, stops) : ok([]);
  if (!waited.ok) return waited;
  const bunched = byPlace(hasWaits ? await bunching(asked) : []);
  const [scores, runs] = [byPlace(atStops), byPlace(segmentTimes)];
  // One time a row cannot tell standing from moving.
  const { actual_arrival, actual_departure, event } = dataset.columns;
  const hasTwoTimes = !actual_arrival || actual_arrival !== actual_departure || event !== undefined;
  const all = stops.map(({ stop, direction }, place) => ({
    stop,
    direction,
    ...describePunctuality(scores.get(place)),
    ...describeSegment(runs.get(place), stops),
    median_dwell_min: hasTwoTimes ? toMinutes(scores.get(place)?.medianDwell ?? null) : null,
    median_moving_min: hasTwoTimes ? toMinutes(runs.get(place)?.moving ?? null) : null,
    ...describeWaits(waited.value[place], bunched.get(place)),
  }));
  const { rows, nextOffset } = page(all, request, DEFAULT_LIMIT);
  return ok({
    route_id: routes[0].id,
    stops: rows,
    nextOffset,
    worst_segment: worstOf(segmentTimes, stops),
    timepoints: scoreTimepoints(sumOf(atStops)),
    ...headerOf(asked, await tallyTrips(asked), [
      nextOffset !== null &&
      cutShort("stops", rows.length, all.length, "Pass nextOffset for more."),
      stops.length === 0 && "No visit that matches names its stop, so there is none to list.",
      all.some(({ closed_pct }) => closed_pct) &&
      say`Some stops went over 3 scheduled hours with no departure. The waits leave that out${
        forModel("; closed_pct gives it")
      }.`,
      isSomeTrips && "Waits are not given for one vehicle, driver or depot, since riders take any.",
    ]),
  });
}

/** A recorded agency knows the trips that never ran, which its visits do not show. */
async function headwaysAt(
  selection: Selection,
  routeId: string,
  stops: Stop[],
): Promise<Result<(Headways | undefined)[]>> {
  const { dataset: { recordedHeadways, days }, scope } = selection;
  if (!recordedHeadways) {
    const byPlace = await exportHeadways(selection);
    return ok(stops.map((_, place) => byPlace.get(place)));
  }
  const [from, to] = [
    Math.max(scope.from ?? 0, days!.first),
    Math.min(scope.to ?? Infinity, days!.last),
  ];
  const asked = daysFrom({ from, to }).filter((day) => isDayAsked(scope, day));
  return await recordedHeadways(routeId, stops, asked, scope.times);
}

function stopsOf(directions: RouteDirection[], names: Record<string, string> = {}): Stop[] {
  const nameOf = (call: string): string => {
    const id = stopOf(call);
    return Object.hasOwn(names, id) ? names[id] : id;
  };
  const ends = directions.map(({ calls }) => calls.at(-1)!).map(nameOf);
  return directions.flatMap(({ direction, calls }, at) => {
    const isOnlyWayThere = ends.indexOf(ends[at]) === ends.lastIndexOf(ends[at]);
    const described = isOnlyWayThere ? `to ${ends[at]}` : `${nameOf(calls[0])} to ${ends[at]}`;
    return calls.map((call) => ({
      stop: nameOf(call),
      direction: direction ?? described,
      stopId: stopOf(call),
      directionId: direction,
    }));
  });
}

function byPlace<Row extends { place: number }>(rows: Row[]): Map<number, Row> {
  return new Map(rows.map((row) => [row.place, row]));
}

type Figures<Field extends keyof ByStop["stops"][number]> = Pick<ByStop["stops"][number], Field>;

function describePunctuality(at?: Punctuality): Figures<"timepoints" | "median_delay_min"> {
  return {
    timepoints: scoreTimepoints(at ?? NO_TIMEPOINTS),
    median_delay_min: toMinutes(at?.medianDelay ?? null),
  };
}

function describeSegment(
  segment: Segment | undefined,
  stops: Stop[],
): Figures<
  "previous_stop" | "scheduled_run_min" | "median_run_min" | "p85_run_min" | "median_loss_min"
> {
  return {
    previous_stop: segment ? stops[segment.previous].stop : null,
    scheduled_run_min: toMinutes(segment?.scheduled ?? null),
    median_run_min: toMinutes(segment?.actual?.[0] ?? null),
    p85_run_min: toMinutes(segment?.actual?.[1] ?? null),
    median_loss_min: toMinutes(segment?.loss ?? null),
  };
}

function describeWaits(
  headways = new Headways(),
  bunched?: Bunching,
): Figures<
  "scheduled_gap_min" | "mean_wait_min" | "excess_wait_min" | "closed_pct" | "bunched_pct"
> {
  return {
    scheduled_gap_min: toMinutes(headways.scheduled.medianHeadway),
    mean_wait_min: toMinutes(headways.actual.mean),
    excess_wait_min: headways.excessMinutes,
    closed_pct: headways.closedPct,
    bunched_pct: bunched ? percentOf(bunched.bunched, bunched.judged) : null,
  };
}

function worstOf(all: Segment[], stops: Stop[]): ByStop["worst_segment"] {
  const busiest = all.reduce((most, { runs }) => Math.max(most, runs), 0);
  const [worst] = all.filter(({ runs, loss }) =>
    runs >= busiest * RARELY_RUN && toMinutes(loss)! > 0
  )
    .sort((a, b) => b.loss! - a.loss! || a.place - b.place);
  if (!worst) return null;
  const { stop, direction } = stops[worst.place];
  return {
    from: stops[worst.previous].stop,
    to: stop,
    direction,
    median_loss_min: toMinutes(worst.loss)!,
  };
}
