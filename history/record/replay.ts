import { ok, type Result } from "../../domain/result.ts";
import { HOUR } from "../../lib/clock.ts";
import type { Agency } from "../../transit/city/agency.ts";
import { timetableOf } from "../../transit/places/schedule.ts";
import type { Network } from "../../transit/timetable/network.ts";
import type { HistoryStore } from "../store/history-store.ts";
import { Followers } from "./followers.ts";
import type { InferredVisits } from "./inference/feed-follower.ts";
import { Outbox } from "./outbox.ts";
import { ReplayTally } from "./replay-tally.ts";
import { decodeFile, inOrderOfTime } from "./snapshot-files.ts";

const VISITS_IN_A_BATCH = 30_000;
const PROGRESS_STEPS = 20;

export interface ReplayTarget {
  id: string;
  network: Network;
  agency: Pick<Agency, "tracking" | "lineKnowledge">;
  store: HistoryStore;
}

/** Records stored snapshots as if they were polled. A bad file is noted and passed over. */
export async function replayFiles(
  { id, network, agency: { tracking, lineKnowledge }, store }: ReplayTarget,
  paths: readonly string[],
  onProgress: (done: number, total: number) => void,
): Promise<Result<ReplayTally>> {
  const tally = new ReplayTally();
  const files = await inOrderOfTime(paths, tally);
  const decode = tracking.replay();
  const followers = new Followers();
  const outbox = new Outbox(Infinity);
  const keep = (inferred: InferredVisits): void => {
    tally.count(inferred);
    outbox.add(inferred);
  };
  const send = (): Promise<Result<void>> =>
    outbox.send((batch) =>
      store.append(id, {
        ...batch,
        timeZone: network.zone.name,
        timetable: timetableOf(network, lineKnowledge),
      })
    );

  for (const [index, file] of files.entries()) {
    if (index % Math.ceil(files.length / PROGRESS_STEPS) === 0) onProgress(index, files.length);
    const snapshot = await decodeFile(
      file.path,
      (body) => decode(body, { network, now: file.time }),
    );
    if (!snapshot.ok) tally.passOver(file.path, snapshot.error.message);
    else if (snapshot.value) tally.countSnapshot(followers.observe(snapshot.value));
    if (followers.secondsUntaken >= HOUR) keep(followers.take());
    if (outbox.size < VISITS_IN_A_BATCH) continue;
    const sent = await send();
    if (!sent.ok) return sent;
  }
  keep(followers.finish());
  onProgress(files.length, files.length);
  const sent = await send();
  return sent.ok ? ok(tally) : sent;
}
