import { basename } from "node:path";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { causeOf } from "../../lib/thrown.ts";
import type { FeedMessage } from "../../transit/realtime/message-types.ts";
import { instantOf } from "../../transit/realtime/message.ts";
import { protobufDecoder } from "../../transit/realtime/protobuf-decoder.ts";
import type { ReplayTally } from "./replay-tally.ts";

/** Positions that were saved in the same poll as the trips go first, even if a little newer. */
const SAME_POLL_SECONDS = 10;
const UNIX_TIME = /(?<!\d)\d{10}(\d{3})?(?!\d)/;

/** Reads only a message's time, and which of its entities are trips. */
const decodeOutline = protobufDecoder({
  FeedMessage: {
    fields: {
      header: { id: 1, type: "FeedHeader", rule: "required" },
      entity: { id: 2, type: "FeedEntity", rule: "repeated" },
    },
  },
  FeedHeader: { fields: { timestamp: { id: 3, type: "uint64" } } },
  FeedEntity: { fields: { tripUpdate: { id: 3, type: "TripUpdate" } } },
  TripUpdate: { fields: {} },
}, "FeedMessage") as (body: Uint8Array) => FeedMessage;

export interface DatedFile {
  path: string;
  time: number;
  hasTrips: boolean;
}

/** By the feeds' own times, since names sort in any order and several feeds may share a folder. */
export async function inOrderOfTime(
  paths: readonly string[],
  tally: ReplayTally,
): Promise<DatedFile[]> {
  const files: DatedFile[] = [];
  for (const path of paths) {
    const file = await decodeFile(path, (body) => dated(path, decodeOutline(body)));
    if (file.ok) files.push(file.value);
    else tally.passOver(path, file.error.message);
  }
  const turnOf = ({ time, hasTrips }: DatedFile): number =>
    hasTrips ? time : time - SAME_POLL_SECONDS;
  return files.sort((a, b) => turnOf(a) - turnOf(b));
}

function dated(path: string, { header, entity }: FeedMessage): Result<DatedFile> {
  const time = instantOf(header.timestamp) ??
    instantOf(Number(UNIX_TIME.exec(basename(path))?.[0]));
  if (!time) return invalid("Neither its header nor its name has a time in Unix seconds.");
  return ok({ path, time, hasTrips: entity.length === 0 || entity.some((one) => one.tripUpdate) });
}

export async function decodeFile<T>(
  path: string,
  decode: (body: Uint8Array) => Result<T> | Promise<Result<T>>,
): Promise<Result<T>> {
  const body = await Deno.readFile(path).then(
    ok,
    (thrown) => invalid(`${causeOf(thrown)}.`),
  );
  if (!body.ok) return body;
  try {
    return await decode(body.value);
  } catch {
    return invalid("It is damaged, or is not GTFS-Realtime.");
  }
}
