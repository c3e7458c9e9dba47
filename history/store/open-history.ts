import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Engine } from "../../db/engine.ts";
import { Bucket, type BucketSettings } from "../../db/bucket.ts";
import { BucketShelf } from "../../db/bucket-store.ts";
import { FolderShelf } from "../../db/folder-store.ts";
import { HistoryStore } from "./history-store.ts";
import { Scratch } from "../../db/scratch.ts";

/** History is in the bucket where there is one, and else in the engine's data folder. */
export function openHistory(engine: Engine, bucket?: BucketSettings): HistoryStore {
  const root = join(engine.dataDir, "history");
  const scratch = new Scratch(join(root, "scratch"));
  if (!bucket) return new HistoryStore(engine, new FolderShelf(root), scratch);
  const name = createHash("sha256").update(bucket.url).digest("hex").slice(0, 16);
  const copies = new FolderShelf(join(root, "copies", name));
  return new HistoryStore(engine, new BucketShelf(new Bucket(bucket), copies, scratch), scratch);
}
