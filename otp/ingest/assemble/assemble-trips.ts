import { yieldToRequests } from "../../../lib/turns.ts";
import { LIMITS } from "../../limits.ts";
import type { Bucket, VisitSpool } from "../../store/visit-spool.ts";
import type { VisitWriter } from "../../store/visit-writer.ts";
import { OverLimit } from "../readers/staging.ts";
import type { TripAssembler } from "./trip-assembler.ts";
import { AT, visitAt, WIDTH } from "./visit.ts";

const ROWS_BETWEEN_YIELDS = 10_000;

/** Brings each trip's rows together, from whichever files hold them, and writes the trips. */
export async function assembleTrips(
  spool: VisitSpool,
  assembler: TripAssembler,
  writer: VisitWriter,
  onRowsDone: (rows: number) => void,
): Promise<void> {
  let done = 0;
  let handedOver = 0;
  const handOver = async (endsFile: boolean): Promise<void> => {
    if (assembler.tripCount > LIMITS.trips) throw new OverLimit(LIMITS.trips, "trip");
    handedOver = done;
    await writer.add(assembler.trips.take(endsFile), assembler.visits.take(endsFile));
    if (!endsFile) return await yieldToRequests();
    await writer.write();
    onRowsDone(done);
  };

  for await (const bucket of spool.buckets()) {
    for (const rows of await groupsIn(bucket)) {
      if (rows.length > LIMITS.visitsOfOneId) {
        const fix = "So many have one trip id and date: check that those are the right columns.";
        throw new OverLimit(LIMITS.visitsOfOneId, "stop visit", fix);
      }
      if (done - handedOver >= ROWS_BETWEEN_YIELDS) await handOver(writer.isFull);
      const texts = rows.map((row) => bucket.texts.get(row));
      const visits = rows.map((row, at) => visitAt(bucket.rows, row * WIDTH, texts[at]?.[1] ?? ""));
      assembler.add(texts.find((each) => each?.[0])?.[0] ?? "", visits);
      done += rows.length;
    }
  }
  await handOver(true);
  assembler.shortTrips.noteIn(assembler.notes);
}

/** The numbers of the rows that share each service date and trip id, earliest date first. */
async function groupsIn({ rows }: Bucket): Promise<number[][]> {
  const groups = new Map<string, number[]>();
  let group: number[] = [];
  for (let at = 0; at < rows.length; at += WIDTH) {
    const row = at / WIDTH;
    const differs = (column: number): boolean => rows[at + column] !== rows[at + column - WIDTH];
    if (differs(AT.key_low) || differs(AT.key_high) || differs(AT.service_day)) {
      const key = `${rows[at + AT.service_day]} ${rows[at + AT.key_low]} ${rows[at + AT.key_high]}`;
      group = groups.get(key) ?? [];
      groups.set(key, group);
    }
    group.push(row);
    if (row % (5 * ROWS_BETWEEN_YIELDS) === 0) await yieldToRequests();
  }
  const dayOf = ([row]: number[]): number => rows[row * WIDTH + AT.service_day];
  return [...groups.values()].sort((a, b) => dayOf(a) - dayOf(b));
}
