import { NO_TIME } from "../service-time.ts";

/** A row of `stop_times.txt`. */
export interface StopTime {
  sequence: number;
  stop: number;
  arrival: number;
  departure: number;
  /** GTFS's `pickup_type` and `drop_off_type`, or `FLEXIBLE`. */
  pickup: number;
  dropOff: number;
  /** An index into the headsigns; -1 for none. */
  headsign: number;
  /** Whether its times are promised, and not merely estimated. */
  isTimepoint: boolean;
}

export const REGULAR = 0;
export const NOT_SERVED = 1;
export const BY_PHONE = 2;
export const BY_DRIVER = 3;
export const FLEXIBLE = 4;

/** What the log knows of a trip. Trips that call alike share `calls`, and those that run alike `times`. */
export interface LoggedTrip {
  /** -1 while it has no rows. */
  calls: number;
  times: number;
  /** The time that its `times` count from. */
  base: number;
  /** Its latest row among those that came out of order; -1 for none. */
  lastStray: number;
}

/** A row is its sequence, its stop and types, its headsign and timepoint, then its two times. */
const [CALL_FIELDS, FIELDS] = [3, 5];
const STRAY_FIELDS = FIELDS + 1;
const STRAYS_A_BLOCK = 65_536;
const TYPE_BITS = 3;
const TYPE_MASK = 7;
const NO_OFFSET = -(2 ** 30);

/**
 * The rows of `stop_times.txt`. A trip's rows nearly always come together and in order, and then
 * cost nothing if another trip calls and runs alike. Any others wait, at 24 bytes each, for `finish`.
 */
export class StopTimeLog {
  length = 0;
  readonly #calls = new SequencePool();
  readonly #times = new SequencePool();
  readonly #strays: Int32Array[] = [];
  #strayCount = 0;
  #trip: LoggedTrip | undefined;
  #rows: number[] = [];
  #isInOrder = true;

  add(trip: LoggedTrip, stopTime: StopTime): void {
    if (trip !== this.#trip) this.#endRun();
    this.#trip = trip;
    const rows = this.#rows;
    if (rows.length > 0 && stopTime.sequence < rows[rows.length - FIELDS]) this.#isInOrder = false;
    rows.push(
      stopTime.sequence | 0,
      (stopTime.stop << TYPE_BITS | stopTime.pickup) << TYPE_BITS | stopTime.dropOff,
      stopTime.headsign << 1 | Number(stopTime.isTimepoint),
      stopTime.arrival,
      stopTime.departure,
    );
    this.length++;
  }

  /** Puts every row in its place. */
  finish(trips: Iterable<LoggedTrip>): void {
    this.#endRun();
    for (const trip of trips) {
      if (trip.lastStray < 0) continue;
      const strays: number[][] = [];
      for (let row = trip.lastStray; row >= 0;) {
        const at = row % STRAYS_A_BLOCK * STRAY_FIELDS;
        const block = this.#strays[Math.floor(row / STRAYS_A_BLOCK)];
        strays.push([block[at], block[at + 1], block[at + 2], block[at + 3], block[at + 4]]);
        row = block[at + FIELDS];
      }
      this.#fold(
        trip,
        [...this.#unfold(trip), ...strays.reverse()].sort((a, b) => a[0] - b[0]).flat(),
      );
    }
    this.#strays.length = 0;
  }

  /** In sequence. */
  stopTimesOf(trip: LoggedTrip): StopTime[] {
    return this.#unfold(trip).map(([sequence, stop, sign, arrival, departure]) => ({
      sequence,
      stop: stop >> 2 * TYPE_BITS,
      pickup: stop >> TYPE_BITS & TYPE_MASK,
      dropOff: stop & TYPE_MASK,
      arrival,
      departure,
      headsign: sign >> 1,
      isTimepoint: (sign & 1) === 1,
    }));
  }

  #endRun(): void {
    const [trip, rows] = [this.#trip, this.#rows];
    if (!trip) return;
    if (this.#isInOrder && trip.calls < 0 && trip.lastStray < 0) this.#fold(trip, rows);
    else {
      for (let row = 0; row < rows.length; row += FIELDS) {
        const at = this.#strayCount % STRAYS_A_BLOCK * STRAY_FIELDS;
        if (at === 0) this.#strays.push(new Int32Array(STRAYS_A_BLOCK * STRAY_FIELDS));
        const block = this.#strays[this.#strays.length - 1];
        for (let field = 0; field < FIELDS; field++) block[at + field] = rows[row + field];
        block[at + FIELDS] = trip.lastStray;
        trip.lastStray = this.#strayCount++;
      }
    }
    this.#trip = undefined;
    this.#rows = [];
    this.#isInOrder = true;
  }

  #fold(trip: LoggedTrip, rows: number[]): void {
    const calls: number[] = [];
    const offsets: number[] = [];
    let base = NO_TIME;
    for (let at = 0; at < rows.length; at++) {
      if (at % FIELDS < CALL_FIELDS) calls.push(rows[at]);
      else {
        if (base === NO_TIME) base = rows[at];
        offsets.push(rows[at] === NO_TIME ? NO_OFFSET : rows[at] - base);
      }
    }
    trip.calls = this.#calls.numberOf(calls);
    trip.times = this.#times.numberOf(offsets);
    trip.base = base;
  }

  #unfold(trip: LoggedTrip): number[][] {
    if (trip.calls < 0) return [];
    const [calls, offsets] = [this.#calls.at(trip.calls), this.#times.at(trip.times)];
    const time = (at: number): number =>
      offsets[at] === NO_OFFSET ? NO_TIME : trip.base + offsets[at];
    return Array.from({ length: offsets.length / 2 }, (_, row) => {
      const at = row * CALL_FIELDS;
      return [calls[at], calls[at + 1], calls[at + 2], time(2 * row), time(2 * row + 1)];
    });
  }
}

/** Keeps each distinct list of numbers once. */
class SequencePool {
  #values = new Int32Array(4096);
  readonly #starts = [0];
  readonly #byHash = new Map<number, number>();

  numberOf(list: readonly number[]): number {
    let hash = 0;
    for (let at = 0; at < list.length; at++) {
      hash = Math.imul(hash ^ list[at], 0x01000193) + 1 ^ hash >>> 15;
    }
    for (hash >>= 2;; hash++) {
      const known = this.#byHash.get(hash);
      if (known === undefined) break;
      if (this.#holds(known, list)) return known;
    }
    const start = this.#starts.at(-1)!;
    if (start + list.length > this.#values.length) {
      const grown = new Int32Array(Math.ceil(1.5 * (start + list.length)));
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values.set(list, start);
    this.#byHash.set(hash, this.#starts.length - 1);
    return this.#starts.push(start + list.length) - 2;
  }

  at(number: number): Int32Array {
    return this.#values.subarray(this.#starts[number], this.#starts[number + 1]);
  }

  #holds(number: number, list: readonly number[]): boolean {
    const start = this.#starts[number];
    if (this.#starts[number + 1] - start !== list.length) return false;
    for (let at = 0; at < list.length; at++) {
      if (this.#values[start + at] !== list[at]) return false;
    }
    return true;
  }
}
