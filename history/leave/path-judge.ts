import { type Coverage, coveredSpans } from "../../domain/coverage.ts";
import { headwaysBetween } from "../../domain/headways.ts";
import { ok, type Result } from "../../domain/result.ts";
import { intersectSpans, subtractSpans, type TimeSpan } from "../../domain/time-span.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { firstFrom, unique } from "../../lib/collections.ts";
import { median } from "../../lib/statistics.ts";
import type { Line, Station } from "../../transit/timetable/network.ts";
import { type HistoryContext, routeIdsOf } from "../history-context.ts";
import { type Allowance, allowanceFor, WIDEST_SPREAD } from "./allowance.ts";
import { type LineChoice, lineChoices } from "./leg-lines.ts";
import { legKey, type Path, type PathLeg } from "./paths.ts";
import { recordedRides } from "./recorded-rides.ts";
import { Replay } from "./replay.ts";

/** Rides are read this far past the last deadline, to tell how late a late day was. */
export const MINUTES_AFTER = 90;
/** With headways this long, riders aim for one vehicle. */
const SPARSE_SECONDS = 25 * MINUTE;
/** In minutes of allowance: what a change is worth avoiding, and a minute of the typical journey. */
const TRANSFER_COST = 2;
const TYPICAL_WEIGHT = 0.5;
/** Of a path that was closed on every day, and in proportion for fewer. */
const CLOSED_COST = 30;
const CLOSURE_SECONDS = 3 * HOUR;

export interface Trial {
  /** The deadline's time of day, on each comparable day. */
  deadlines: readonly number[];
  coverage: readonly Coverage[];
  confidence: number;
  longestMinutes: number;
}

/** A path with its lines chosen, as it fared. It has no allowance if none held often enough. */
export interface Judged {
  path: Path;
  lines: Line[][];
  /** Over the days on which it was open. */
  replay: Replay;
  /** The deadlines of the days on which nothing made one of its legs for hours, as in planned work. */
  closed: number[];
  allowance: Allowance | undefined;
  cost: number;
}

/** Rides paths over the trains that really ran. */
export class PathJudge {
  readonly #choices = new Map<string, LineChoice[]>();

  constructor(private readonly context: HistoryContext, private readonly trial: Trial) {}

  /** Leaves out a path with a leg that nothing made. */
  async judge(paths: readonly Path[]): Promise<Result<Judged[]>> {
    const loaded = await this.#load(paths.flatMap(({ legs }) => legs));
    if (!loaded.ok) return loaded;
    const ridden = paths.filter(({ legs }) =>
      legs.every((leg) => this.#choicesFor(leg).length > 0)
    );
    return ok(ridden.map((path) => this.#withBestLines(path)));
  }

  /** The leg that the fewest vehicles made. */
  weakestLeg({ legs }: Path): PathLeg {
    const rides = (leg: PathLeg): number => this.#choicesFor(leg)[0]?.departures.length ?? 0;
    return legs.reduce((weakest, leg) => rides(leg) < rides(weakest) ? leg : weakest);
  }

  covered(lines: readonly Line[]): TimeSpan[] {
    return unique(lines)
      .map((line) => coveredSpans(this.trial.coverage, routeIdsOf(this.context, line)))
      .reduce(intersectSpans);
  }

  #choicesFor(leg: PathLeg): LineChoice[] {
    return this.#choices.get(legKey(leg))!;
  }

  async #load(all: readonly PathLeg[]): Promise<Result<void>> {
    const { id, directory, store, work } = this.context;
    const { deadlines, longestMinutes } = this.trial;
    const firsts = [...Map.groupBy(all, legKey).values()].map(([leg]) => leg);
    const legs = firsts.filter((leg) => !this.#choices.has(legKey(leg)));
    if (legs.length === 0) return ok(undefined);
    const spans = deadlines.map((deadline) => spanAround(deadline, longestMinutes));
    // A day's small hours may be filed under the service day before it, or after.
    const dayOf = (time: number): number => directory.network.zone.dayOf(time);
    const days = spans.flatMap(({ from, to }) =>
      [from - DAY / 3, from, to, to + DAY / 8].map(dayOf)
    );
    const stopsOf = ({ feedId, platforms }: Station): string[] =>
      unique([feedId, ...platforms.map((platform) => platform.feedId)]);
    const ends = legs.map(({ from, to }) => ({ from: stopsOf(from), to: stopsOf(to) }));
    const rides = await store.query(
      id,
      unique(days),
      (database, paths) => recordedRides(database, paths, { spans, legs: ends }),
      work.signal,
    );
    if (!rides.ok) return rides;
    const trialOf = (time: number): number => Math.round((time - deadlines[0]) / DAY);
    for (const [at, leg] of legs.entries()) {
      const own = rides.value.filter((some) => some.leg === at);
      this.#choices.set(legKey(leg), lineChoices(directory, leg, own, trialOf));
    }
    return ok(undefined);
  }

  /** Starts with every line, and tries each leg in turn without its slowest. */
  #withBestLines(path: Path): Judged {
    let chosen = path.legs.map((leg) => this.#choicesFor(leg)[0]);
    let best = this.#ride(path, chosen);
    for (const [at, leg] of path.legs.entries()) {
      for (const choice of this.#choicesFor(leg).slice(1)) {
        const other = this.#ride(path, chosen.with(at, choice));
        // Leaving out a line must not turn the days on which only it ran into closures.
        if (other.cost >= best.cost || other.closed.length > best.closed.length) continue;
        chosen = chosen.with(at, choice);
        best = other;
      }
    }
    return best;
  }

  #ride(path: Path, chosen: readonly LineChoice[]): Judged {
    const { deadlines, confidence, longestMinutes } = this.trial;
    const lines = chosen.map((choice) => choice.lines);
    const journey = {
      legs: chosen.map(({ departures, arrivals }, at) => ({
        secondsBefore: at === 0 ? path.access.seconds : path.legs[at].transferSeconds,
        departures,
        arrivals,
      })),
      secondsAfter: path.egress.seconds,
      covered: this.covered(lines.flat()),
    };
    const closed = closedDeadlines(chosen, journey.covered, this.trial);
    const open = deadlines.filter((deadline) => !closed.includes(deadline));
    const replay = new Replay(journey, open, -longestMinutes - WIDEST_SPREAD, WIDEST_SPREAD);
    const isSparse = chosen.some(({ departures }) =>
      (median(headwaysBetween(departures)) ?? Infinity) >= SPARSE_SECONDS
    );
    const allowance = allowanceFor(replay, { confidence, longestMinutes, isSparse });
    const cost = allowance
      ? allowance.minutes + TYPICAL_WEIGHT * allowance.typicalSeconds / MINUTE +
        TRANSFER_COST * path.legs.length +
        CLOSED_COST * closed.length / (closed.length + allowance.days || 1)
      : Infinity;
    return { path, lines, replay, closed, allowance, cost };
  }
}

/** The rides that bear on a deadline, from early enough to measure a closure that ends near it. */
function spanAround(deadline: number, longestMinutes: number): TimeSpan {
  return {
    from: deadline - longestMinutes * MINUTE - CLOSURE_SECONDS,
    to: deadline + MINUTES_AFTER * MINUTE,
  };
}

/** The days on which a leg had no vehicle for hours around the journey's time, when most days had. */
function closedDeadlines(
  legs: readonly LineChoice[],
  covered: readonly TimeSpan[],
  { deadlines, longestMinutes }: Trial,
): number[] {
  const closed = legs.flatMap(({ departures }) => {
    const days = deadlines.map((deadline) => {
      const { from, to } = spanAround(deadline, longestMinutes);
      const next = firstFrom(departures, deadline - longestMinutes * MINUTE / 2);
      const idle = {
        from: Math.max(departures[next - 1] ?? from, from),
        to: Math.min(departures[next] ?? to, to),
      };
      const seconds = subtractSpans([idle], covered).length === 0 ? idle.to - idle.from : 0;
      return { deadline, seconds, isThroughout: idle.to === to };
    });
    // Where every night has such a pause, a first vehicle that comes late is no closure.
    const isNightly = median(days.map(({ seconds }) => seconds))! >= CLOSURE_SECONDS / 2;
    return days.filter(({ seconds, isThroughout }) =>
      seconds >= CLOSURE_SECONDS && (isThroughout || !isNightly)
    ).map(({ deadline }) => deadline);
  });
  return deadlines.filter((deadline) => closed.includes(deadline));
}
