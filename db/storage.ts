import { createHash } from "node:crypto";
import { join } from "node:path";
import type { BlobStore } from "./blob-store.ts";
import { BucketStore } from "./bucket-store.ts";
import { Bucket, type BucketSettings } from "./bucket.ts";
import { DerivedStore } from "./derived-store.ts";
import { FolderStore } from "./folder-store.ts";
import { Scratch } from "./scratch.ts";

/** Where files are kept: in the bucket if there is one, and else in a folder. */
export interface Storage {
  blobs: BlobStore;
  derived: DerivedStore;
  scratch: Scratch;
  /** The folders of this machine that hold its files, or copies of them. */
  roots: string[];
}

export function openStorage(folder: string, bucket?: BucketSettings): Storage {
  const scratch = new Scratch(join(folder, "scratch"));
  const own = new FolderStore(folder);
  if (!bucket) {
    return {
      blobs: own,
      derived: new DerivedStore(own, undefined, scratch),
      scratch,
      roots: [folder],
    };
  }
  const name = createHash("sha256").update(bucket.url).digest("hex").slice(0, 16);
  const copies = join(folder, "copies", name);
  const blobs = new BucketStore(
    new Bucket(bucket),
    new FolderStore(copies),
    scratch,
  );
  return {
    blobs,
    derived: new DerivedStore(own, blobs, scratch),
    scratch,
    roots: [folder, copies],
  };
}
