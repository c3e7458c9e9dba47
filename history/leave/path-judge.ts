import { DAY, MINUTE } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import {
  type Coverage,
  heardSpans,
  intersectSpans,
  type TimeSpan,
} from "../../domain/time-span.ts";
import { ok, type Result } from "../../domain/result.ts";
import { median } from "../../lib/statistics.ts";
import type { Line, Station } from "../../transit/timetable/network.ts";
import { gapsBetween } from "../../transit/timetable/dated-trips.ts";
import { type HistoryContext, routeIdsOf } from "../history-context.ts";
import { type Allowance, allowanceFor, WIDEST_SPREAD } from "./allowance.ts";
import { type LineChoice, lineChoices } from "./leg-lines.ts";
import { Replay } from "./replay.ts";
import { legKey, type Route, type RouteLeg } from "./paths.ts";

/** Rides are read this far past the last deadline, to tell how late a late day was. */
export const MINUTES_AFTER = 90;
/** With gaps this long, riders aim for one vehicle. */
const SPARSE_SECONDS = 25 * MINUTE;
/** In minutes of allowance: what a change is worth avoiding, and a minute of the typical journey. */
const CHANGE_COST = 2;
const TYPICAL_WEIGHT = 0.5;

export interface Trial {
  /** The deadline's time of day, on each comparable day. */
  deadlines: readonly number[];
  coverage: readonly Coverage[];
  confidence: number;
  longestMinutes: number;
}

/** A route with its lines chosen, as it fared. It has no allowance if none held often enough. */
export interface Judged {
  route: Route;
  lines: Line[][];
  replay: Replay;
  allowance: Allowance | undefined;
  cost: number;
}

/** Rides routes over the trains that really ran. */
export class RouteJudge {
  readonly #choices = new Map<string, LineChoice[]>();

  constructor(private readonly context: HistoryContext, private readonly trial: Trial) {}

  /** Leaves out a route with a leg that nothing made. */
  async judge(routes: readonly Route[]): Promise<Result<Judged[]>> {
    const loaded = await this.#load(routes.flatMap(({ legs }) => legs));
    if (!loaded.ok) return loaded;
    const ridden = routes.filter(({ legs }) =>
      legs.every((leg) => this.#choicesFor(leg).length > 0)
    );
    return ok(ridden.map((route) => this.#withBestLines(route)));
  }

  /** The leg that the fewest vehicles made. */
  weakestLeg({ legs }: Route): RouteLeg {
    const rides = (leg: RouteLeg): number => this.#choicesFor(leg)[0]?.departures.length ?? 0;
    return legs.reduce((weakest, leg) => rides(leg) < rides(weakest) ? leg : weakest);
  }

  heard(lines: readonly Line[]): TimeSpan[] {
    return unique(lines)
      .map((line) => heardSpans(this.trial.coverage, routeIdsOf(this.context, line)))
      .reduce(intersectSpans);
  }

  #choicesFor(leg: RouteLeg): LineChoice[] {
    return this.#choices.get(legKey(leg))!;
  }

  async #load(all: readonly RouteLeg[]): Promise<Result<void>> {
    const { directory, record } = this.context;
    const { deadlines, longestMinutes } = this.trial;
    const firsts = [...Map.groupBy(all, legKey).values()].map(([leg]) => leg);
    const legs = firsts.filter((leg) => !this.#choices.has(legKey(leg)));
    if (legs.length === 0) return ok(undefined);
    const spans = deadlines.map((deadline) => ({
      from: deadline - (longestMinutes + WIDEST_SPREAD) * MINUTE,
      to: deadline + MINUTES_AFTER * MINUTE,
    }));
    // A day's small hours may be filed under the service day before it, or after.
    const dayOf = (time: number): number => directory.network.zone.dayOf(time);
    const days = spans.flatMap(({ from, to }) =>
      [from - DAY / 3, from, to, to + DAY / 8].map(dayOf)
    );
    const stopsOf = ({ feedId, platforms }: Station): string[] =>
      unique([feedId, ...platforms.map((platform) => platform.feedId)]);
    const rides = await record.rides({
      days: unique(days),
      spans,
      legs: legs.map(({ from, to }) => ({ from: stopsOf(from), to: stopsOf(to) })),
    });
    if (!rides.ok) return rides;
    const trialOf = (time: number): number => Math.round((time - deadlines[0]) / DAY);
    for (const [at, leg] of legs.entries()) {
      const own = rides.value.filter((some) => some.leg === at);
      this.#choices.set(legKey(leg), lineChoices(directory, leg, own, trialOf));
    }
    return ok(undefined);
  }

  /** Starts with every line, and tries each leg in turn without its slowest. */
  #withBestLines(route: Route): Judged {
    let chosen = route.legs.map((leg) => this.#choicesFor(leg)[0]);
    let best = this.#ride(route, chosen);
    for (const [at, leg] of route.legs.entries()) {
      for (const choice of this.#choicesFor(leg).slice(1)) {
        const other = this.#ride(route, chosen.with(at, choice));
        if (other.cost >= best.cost) continue;
        chosen = chosen.with(at, choice);
        best = other;
      }
    }
    return best;
  }

  #ride(route: Route, chosen: readonly LineChoice[]): Judged {
    const { deadlines, confidence, longestMinutes } = this.trial;
    const lines = chosen.map((choice) => choice.lines);
    const journey = {
      legs: chosen.map(({ departures, arrivals }, at) => ({
        secondsBefore: at === 0 ? route.access.seconds : route.legs[at].changeSeconds,
        departures,
        arrivals,
      })),
      secondsAfter: route.egress.seconds,
      heard: this.heard(lines.flat()),
    };
    const replay = new Replay(journey, deadlines, -longestMinutes - WIDEST_SPREAD, WIDEST_SPREAD);
    const isSparse = chosen.some(({ departures }) =>
      (median(gapsBetween(departures)) ?? Infinity) >= SPARSE_SECONDS
    );
    const allowance = allowanceFor(replay, { confidence, longestMinutes, isSparse });
    const cost = allowance
      ? allowance.minutes + TYPICAL_WEIGHT * allowance.typicalSeconds / MINUTE +
        CHANGE_COST * route.legs.length
      : Infinity;
    return { route, lines, replay, allowance, cost };
  }
}
