import { LIMITS } from "../../limits.ts";
import { columnAt } from "../../../db/batch.ts";
import { UNNAMED } from "../../store/codes.ts";
import type { Database } from "../../../db/database.ts";
import { NAME_KINDS, type NameKind, type NameLists, TRIP } from "../../store/trip-files.ts";
import { VisitSpool } from "../../store/visit-spool.ts";
import { WholeTripWriter } from "../../store/whole-trip-writer.ts";
import { count } from "../../wording.ts";
import { Names } from "../check/names.ts";
import { VISIT_ROW } from "../check/visit-recorder.ts";
import type { Deliver, Delivery } from "./messages.ts";

/** Stops an import from deep inside it. Its message is for the caller. */
export class OverLimit extends Error {
  constructor(amount: number, noun: string, fix = "Export a shorter period.") {
    super(`over the limit of ${count(amount, noun)}. ${fix}`);
  }
}

type Codes = Record<NameKind, number[]>;

function byKind<Value>(make: (kind: NameKind) => Value): Record<NameKind, Value> {
  const entries = NAME_KINDS.map((kind) => [kind, make(kind)]);
  return Object.fromEntries(entries);
}

/** Where the readers' rows gather, with their names numbered alike. */
export class Staging implements Disposable {
  readonly trips: WholeTripWriter;
  visits: VisitSpool;
  names = byKind(() => new Names());
  #lastTaken: Promise<void> = Promise.resolve();

  constructor(database: Database, readonly scratch: string, readonly exportBytes: number) {
    this.trips = new WholeTripWriter(database, scratch);
    this.visits = this.#newSpool();
  }

  get nameLists(): NameLists {
    return byKind((kind) => this.names[kind].list);
  }

  async empty(): Promise<void> {
    this.names = byKind(() => new Names());
    await this.trips.empty();
    this.visits = this.#newSpool();
  }

  /** Ends when every delivery so far has been taken. */
  settled(): Promise<void> {
    return this.#lastTaken;
  }

  #newSpool(): VisitSpool {
    return new VisitSpool(this.scratch, VISIT_ROW.integers.length, this.exportBytes);
  }

  /** Takes one task's deliveries. */
  receiver(onBytes: (bytes: number) => void): Deliver {
    const codesBySheet = new Map<number, Codes>();
    return (delivery) => {
      const codes = codesBySheet.get(delivery.sheet) ?? byKind(() => [UNNAMED]);
      codesBySheet.set(delivery.sheet, codes);
      onBytes(delivery.bytes);
      this.#lastTaken = this.#lastTaken.then(() => this.#take(delivery, codes));
      return this.#lastTaken;
    };
  }

  async #take({ isStopLevel, batches, newSpellings }: Delivery, codes: Codes): Promise<void> {
    const columns: readonly string[] = (isStopLevel ? VISIT_ROW : TRIP).integers;
    for (const kind of NAME_KINDS) {
      const known = codes[kind];
      for (const spelling of newSpellings[kind]) known.push(this.names[kind].codeOf(spelling));
      if (this.names[kind].list.length > LIMITS.names) {
        throw new OverLimit(
          LIMITS.names,
          "name",
          `Check that the ${kind} column is the right one.`,
        );
      }
      const position = columns.indexOf(kind);
      if (position < 0 || known.length === 1) continue;
      for (const batch of batches) {
        const column = columnAt(batch, position);
        for (let row = 0; row < column.length; row++) column[row] = known[column[row]];
      }
    }
    for (const batch of batches) await (isStopLevel ? this.visits : this.trips).append(batch);
    if (this.trips.rows > LIMITS.trips) throw new OverLimit(LIMITS.trips, "trip");
    if (this.visits.rows > LIMITS.visits) throw new OverLimit(LIMITS.visits, "stop visit");
  }

  [Symbol.dispose](): void {
    this.trips[Symbol.dispose]();
  }
}
