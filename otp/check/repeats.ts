import { yieldToRequests } from "../../domain/work.ts";
import { NO_TEXT } from "../table/text-pool.ts";
import { DUPLICATE, type TripTable, VALID } from "../table/trip-table.ts";
import { type Fingerprint, scramble } from "./fingerprint.ts";

const ROWS_BETWEEN_YIELDS = 100_000;

/** Finds rows that repeat others, from three integers a row instead of the rows themselves. */
export class Repeats {
  /** For each row: the two halves of the digest of everything but its id, and its id's hash. */
  #digests = new Int32Array(3 * 1024);

  note(row: number, content: Fingerprint, idHash: number): void {
    if (row * 3 === this.#digests.length) {
      const larger = new Int32Array(this.#digests.length * 16);
      larger.set(this.#digests);
      this.#digests = larger;
    }
    this.#digests[row * 3] = content.low;
    this.#digests[row * 3 + 1] = content.high;
    this.#digests[row * 3 + 2] = idHash;
  }

  /** Marks duplicates and twins. Returns the rows that reuse an id on one day with other content. */
  async mark(table: TripTable): Promise<number[]> {
    const digests = this.#digests;
    const { status, twin, id, day, sheet } = table.columns;
    const sameContent = (a: number, b: number): boolean =>
      digests[a * 3] === digests[b * 3] && digests[a * 3 + 1] === digests[b * 3 + 1];
    const sameId = (a: number, b: number): boolean =>
      digests[a * 3 + 2] === digests[b * 3 + 2] && table.texts.at(id[a]) === table.texts.at(id[b]);
    const [byContent, byId, byBoth] = [0, 1, 2].map(() => new RowSet(table.length));
    const reusedIds: number[] = [];

    for (let row = 0; row < table.length; row++) {
      if (row % ROWS_BETWEEN_YIELDS === 0) await yieldToRequests();
      const content = digests[row * 3], idHash = digests[row * 3 + 2];
      const alike = byContent.firstLike(row, content, sameContent);
      if (alike !== row) {
        // With no id, two like rows of one file may be two trips; in two files they are an overlap.
        const isDuplicate = id[row] === NO_TEXT
          ? id[alike] === NO_TEXT && sheet[alike] !== sheet[row]
          : sameId(alike, row) ||
            byBoth.firstLike(row, content ^ idHash, (a, b) => sameContent(a, b) && sameId(a, b)) !==
              row;
        if (isDuplicate) {
          status[row] = DUPLICATE;
          continue;
        }
        if (status[row] === VALID) twin[row] = twin[alike] = alike + 1;
      }
      if (id[row] === NO_TEXT) continue;
      const namesake = byId.firstLike(row, idHash ^ scramble(day[row]), sameDayAndId);
      if (namesake !== row) reusedIds.push(row);
    }
    return reusedIds;

    function sameDayAndId(a: number, b: number): boolean {
      return day[a] === day[b] && sameId(a, b);
    }
  }
}

/** A hash set of row numbers, with open addressing: a `Set` of keys would take ten times the memory. */
class RowSet {
  readonly #slots: Int32Array;

  constructor(rows: number) {
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(rows * 2 + 2)));
  }

  /** The first row added that is like this one, which is the row itself if there is none. */
  firstLike(row: number, hash: number, isLike: (a: number, b: number) => boolean): number {
    const slots = this.#slots, mask = slots.length - 1;
    const scrambled = scramble(hash);
    // A row number leaves a slot's upper bits free for part of the hash, which spares most looks.
    const tag = scrambled & ~mask;
    for (let slot = scrambled & mask;; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      if (entry === 0) {
        slots[slot] = tag | (row + 1);
        return row;
      }
      if ((entry & ~mask) === tag && isLike((entry & mask) - 1, row)) return (entry & mask) - 1;
    }
  }
}
