import type { Coverage } from "../../domain/coverage.ts";
import { ok, type Result } from "../../domain/result.ts";
import { joinSpans } from "../../domain/time-span.ts";
import type { HistoryBatch, RecordedVisit } from "../store/recorded-visit.ts";
import type { InferredVisits } from "./inference/feed-follower.ts";

/** About half a day of a large metro, in some 30 MB. */
const MOST_VISITS = 100_000;

type Write = (batch: Omit<HistoryBatch, "timeZone">) => Promise<Result<void>>;

/** Inferred visits that are not stored yet. When it overflows, the oldest go, and become a coverage gap. */
export class Outbox {
  readonly #visits = new Map<string, RecordedVisit>();
  #coverage: Coverage[] = [];
  #dropped = 0;

  constructor(readonly mostVisits: number = MOST_VISITS) {}

  get size(): number {
    return this.#visits.size;
  }

  get dropped(): number {
    return this.#dropped;
  }

  add({ visits, coverage }: InferredVisits): void {
    for (const visit of visits) this.#visits.set(keyOf(visit), visit);
    const byRoutes = Map.groupBy([...this.#coverage, ...coverage], ({ routes }) => `${routes}`);
    this.#coverage = [...byRoutes.values()]
      .flatMap((spans) => joinSpans(spans).map((span) => ({ ...span, routes: spans[0].routes })));
    if (this.#visits.size > this.mostVisits) this.#dropOldest();
  }

  /** What is added meanwhile stays, and so does all of a batch that fails. */
  async send(write: Write): Promise<Result<void>> {
    const [visits, coverage] = [[...this.#visits.values()], this.#coverage];
    if (visits.length === 0 && coverage.length === 0) return ok(undefined);
    const written = await write({ visits, coverage });
    if (!written.ok) return written;
    for (const visit of visits) {
      if (this.#visits.get(keyOf(visit)) === visit) this.#visits.delete(keyOf(visit));
    }
    const sent = new Map(coverage.map(({ routes, to }) => [`${routes}`, to]));
    this.#keepCoverageFrom(({ routes }) => sent.get(`${routes}`) ?? -Infinity);
    return written;
  }

  #dropOldest(): void {
    let lostUntil = -Infinity;
    for (const [key, visit] of this.#visits) {
      if (this.#visits.size <= this.mostVisits) break;
      this.#visits.delete(key);
      this.#dropped++;
      const time = visit.actual_departure_time ?? visit.actual_arrival_time ?? -Infinity;
      lostUntil = Math.max(lostUntil, time + 1);
    }
    this.#keepCoverageFrom(() => lostUntil);
  }

  #keepCoverageFrom(startOf: (span: Coverage) => number): void {
    this.#coverage = this.#coverage
      .map((span) => ({ ...span, from: Math.max(span.from, startOf(span)) }))
      .filter(({ from, to }) => from < to);
  }
}

function keyOf(visit: RecordedVisit): string {
  const { service_date, trip_id_performed, stop_id, trip_stop_sequence } = visit;
  return `${service_date} ${trip_id_performed} ${stop_id} ${trip_stop_sequence}`;
}
