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

const FIELDS = 6;
const ROWS_PER_BLOCK = 65_536;
const TYPE_BITS = 3;
const TYPE_MASK = 7;

/**
 * Every row of `stop_times.txt`, at 24 bytes each. Rows may come in any order, so each points to
 * its trip's row before it.
 */
export class StopTimeLog {
  readonly #blocks: Int32Array[] = [];
  length = 0;

  /** Gives the new row's number. `previous` is -1 for a trip's first. */
  add(stopTime: StopTime, previous: number): number {
    const at = this.length % ROWS_PER_BLOCK * FIELDS;
    if (at === 0) this.#blocks.push(new Int32Array(ROWS_PER_BLOCK * FIELDS));
    const block = this.#blocks.at(-1)!;
    block[at] = previous;
    block[at + 1] = stopTime.sequence;
    block[at + 2] = (stopTime.stop << TYPE_BITS | stopTime.pickup) << TYPE_BITS | stopTime.dropOff;
    block[at + 3] = stopTime.arrival;
    block[at + 4] = stopTime.departure;
    block[at + 5] = stopTime.headsign << 1 | Number(stopTime.isTimepoint);
    this.length++;
    return this.length - 1;
  }

  /** The stop times of the trip whose latest row this is, in sequence. */
  upTo(latest: number): StopTime[] {
    const stopTimes: StopTime[] = [];
    for (let row = latest; row >= 0;) {
      const block = this.#blocks[Math.floor(row / ROWS_PER_BLOCK)];
      const at = row % ROWS_PER_BLOCK * FIELDS;
      stopTimes.push({
        sequence: block[at + 1],
        stop: block[at + 2] >> 2 * TYPE_BITS,
        pickup: block[at + 2] >> TYPE_BITS & TYPE_MASK,
        dropOff: block[at + 2] & TYPE_MASK,
        arrival: block[at + 3],
        departure: block[at + 4],
        headsign: block[at + 5] >> 1,
        isTimepoint: (block[at + 5] & 1) === 1,
      });
      row = block[at];
    }
    return stopTimes.reverse().sort((a, b) => a.sequence - b.sequence);
  }
}
