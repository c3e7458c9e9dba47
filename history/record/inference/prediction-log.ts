import { MINUTE } from "../../../lib/clock.ts";
import { BUCKETS, type KeptPredictions } from "../../prediction-accuracy.ts";

/** Finer than this adds nothing to buckets that are minutes wide. */
const EVERY_SECONDS = 40;
/** Well beyond the last bucket, since a prediction that is far too late must still count against it. */
const FURTHEST_SECONDS = 40 * MINUTE;
const OLDEST_SECONDS = BUCKETS.at(-1)!.to + 5 * MINUTE;

/** What was lately predicted for one call. Which bucket each falls in is known only once the vehicle has come. */
export class PredictionLog {
  readonly #madeAt: number[] = [];
  readonly #arrivals: number[] = [];

  add(arrival: number, now: number): void {
    if (arrival - now > FURTHEST_SECONDS || now - (this.#madeAt.at(-1) ?? 0) < EVERY_SECONDS) {
      return;
    }
    this.#madeAt.push(now);
    this.#arrivals.push(arrival);
    while (this.#madeAt[0] < now - OLDEST_SECONDS) {
      this.#madeAt.shift();
      this.#arrivals.shift();
    }
  }

  /** In each bucket, the one that was made nearest its middle. */
  before(arrival: number): KeptPredictions {
    return Object.fromEntries(BUCKETS.flatMap(({ column, from, to }) => {
      const offCentre = (at: number): number =>
        Math.abs(arrival - this.#madeAt[at] - (from + to) / 2);
      const [nearest] = [...this.#madeAt.keys()]
        .filter((at) => arrival - this.#madeAt[at] >= from && arrival - this.#madeAt[at] < to)
        .sort((a, b) => offCentre(a) - offCentre(b));
      return nearest === undefined ? [] : [[column, this.#arrivals[nearest]]];
    }));
  }
}
