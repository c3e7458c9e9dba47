import type { TimeSpan } from "../../domain/time-span.ts";
import { MINUTE } from "../../lib/clock.ts";
import { firstFrom } from "../../lib/collections.ts";

/** The vehicles that made a leg, by departure. */
export interface LegRides {
  /** The walk or the change before boarding. */
  secondsBefore: number;
  departures: ArrayLike<number>;
  arrivals: ArrayLike<number>;
}

export interface RecordedJourney {
  legs: readonly LegRides[];
  secondsAfter: number;
  /** When all of its lines were covered. */
  covered: readonly TimeSpan[];
}

/** When a rider who sets out at `time`, and always takes the first vehicle, gets there. */
export function arrivalFrom({ legs, secondsAfter }: RecordedJourney, time: number): number {
  let at = time;
  for (const { secondsBefore, departures, arrivals } of legs) {
    at = arrivals[firstFrom(departures, at + secondsBefore)] ?? Infinity;
  }
  return at + secondsAfter;
}

/** A journey ridden again on past days, setting out at each whole minute around each day's deadline. */
export class Replay {
  readonly #durations: Float64Array;
  readonly #coveredFor: Float64Array;
  readonly #width: number;

  /** Minutes count from the deadline: `earliest` is below zero. */
  constructor(
    private readonly journey: RecordedJourney,
    readonly deadlines: readonly number[],
    private readonly earliest: number,
    latest: number,
  ) {
    this.#width = latest - earliest + 1;
    this.#durations = new Float64Array(deadlines.length * this.#width);
    this.#coveredFor = new Float64Array(this.#durations.length);
    for (const [day, deadline] of deadlines.entries()) {
      for (const { from, to } of journey.covered) {
        const first = Math.max(earliest, Math.ceil((from - deadline) / MINUTE));
        for (let minute = first; minute <= latest && deadline + minute * MINUTE < to; minute++) {
          this.#coveredFor[this.#cell(day, minute)] = to - deadline - minute * MINUTE;
        }
      }
    }
  }

  /** In seconds. Worked out when first asked for, as a search needs only some. */
  duration(day: number, minute: number): number {
    const cell = this.#cell(day, minute);
    const start = this.deadlines[day] + minute * MINUTE;
    this.#durations[cell] ||= arrivalFrom(this.journey, start) - start;
    return this.#durations[cell];
  }

  /** How long after setting out the record has no coverage gap. */
  coveredFor(day: number, minute: number): number {
    return this.#coveredFor[this.#cell(day, minute)];
  }

  /**
   * Tries an allowance against each deadline within `spread` minutes of each day's. A try that meets
   * a coverage gap is left out whatever came of it, so that coverage headways favour neither outcome.
   */
  score(allowance: number, spread: number): { tries: number; held: number } {
    const seconds = allowance * MINUTE;
    let tries = 0;
    let held = 0;
    for (let day = 0; day < this.deadlines.length; day++) {
      for (let minute = -allowance - spread; minute <= spread - allowance; minute++) {
        if (this.coveredFor(day, minute) < seconds) continue;
        tries++;
        if (this.duration(day, minute) <= seconds) held++;
      }
    }
    return { tries, held };
  }

  #cell(day: number, minute: number): number {
    return day * this.#width + minute - this.earliest;
  }
}
