import { getOrInsert } from "../lib/collections.ts";
import { type BlobStore, FileGone } from "./blob-store.ts";
import type { Bucket } from "./bucket.ts";
import type { FolderStore } from "./folder-store.ts";
import type { Scratch } from "./scratch.ts";

/** How far a reader may lag behind the recorder. */
const LISTING_KEPT_MS = 10_000;

interface Listing {
  askedAt: number;
  keys: Promise<string[]>;
}

/** History in a bucket. Files never change, so each is fetched once and kept in `copies`. */
export class BucketStore implements BlobStore {
  readonly #listings = new Map<string, Listing>();
  readonly #fetching = new Map<string, Promise<void>>();

  constructor(
    private readonly bucket: Bucket,
    private readonly copies: FolderStore,
    private readonly scratch: Scratch,
  ) {}

  list(folder: string, fresh: boolean): Promise<string[]> {
    const known = this.#listings.get(folder);
    if (known && !fresh && Date.now() - known.askedAt < LISTING_KEPT_MS) return known.keys;
    const keys = this.#list(folder);
    this.#listings.set(folder, { askedAt: Date.now(), keys });
    keys.catch(() => this.#listings.delete(folder));
    return keys;
  }

  async put(key: string, path: string): Promise<void> {
    await this.bucket.put(key, await Deno.readFile(path));
    this.#listings.clear();
    await this.copies.put(key, path);
  }

  async localPath(key: string): Promise<string> {
    const path = await this.copies.localPath(key);
    const isHere = await Deno.stat(path).then(() => true, () => false);
    if (isHere) return path;
    await getOrInsert(
      this.#fetching,
      key,
      () => this.#fetch(key).finally(() => this.#fetching.delete(key)),
    );
    return path;
  }

  async remove(key: string): Promise<void> {
    await this.bucket.remove(key);
    this.#listings.clear();
    await this.copies.remove(key);
  }

  /** Also drops the copies of files that have since been merged or removed. */
  async #list(folder: string): Promise<string[]> {
    const copied = await this.copies.list(folder);
    const keys = new Set((await this.bucket.list(folder)).map((name) => `${folder}/${name}`));
    for (const key of copied) {
      if (!keys.has(key)) await this.copies.remove(key);
    }
    return [...keys];
  }

  async #fetch(key: string): Promise<void> {
    const bytes = await this.bucket.get(key);
    if (!bytes) throw new FileGone();
    await this.scratch.lend(async (path) => {
      await Deno.writeFile(path, bytes);
      await this.copies.put(key, path);
    });
  }
}
