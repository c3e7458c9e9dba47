import { unique } from "../lib/collections.ts";
import { withDeadline } from "../lib/deadline.ts";
import { type BlobStore, FileGone } from "./blob-store.ts";
import type { FolderStore } from "./folder-store.ts";
import type { Scratch } from "./scratch.ts";

/** After a failure, the shared store is left alone for this long. */
const REST_MS = 60_000;

/**
 * Files that can be made again. They go to the shared store, or to this machine's own while that
 * cannot be reached or written. Nothing here throws: a file that cannot be had is absent.
 */
export class DerivedStore {
  #unwritableUntil = 0;
  #unreachableUntil = 0;

  constructor(
    private readonly own: FolderStore,
    private readonly shared: BlobStore | undefined,
    private readonly scratch: Scratch,
  ) {}

  async list(folder: string): Promise<string[]> {
    const shared = await this.#fromShared((store) => store.list(folder, false));
    return unique([...await this.own.list(folder).catch(() => []), ...shared ?? []]);
  }

  /** For a question that can do without the shared store's files. */
  async listWithin(folder: string, ms: number): Promise<string[]> {
    return await withDeadline(ms, () => this.list(folder)).catch(() => {
      this.#unreachableUntil = Date.now() + REST_MS;
      return this.list(folder);
    });
  }

  async read(key: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const path = await this.localPath(key);
    return path === undefined ? undefined : await Deno.readFile(path).catch(() => undefined);
  }

  async localPath(key: string): Promise<string | undefined> {
    const path = await this.own.localPath(key);
    if (!this.shared || await Deno.stat(path).then(() => true, () => false)) return path;
    return await this.#fromShared((store) => store.localPath(key));
  }

  /** False if it could be kept nowhere. */
  async put(key: string, bytes: Uint8Array): Promise<boolean> {
    const putIn = (store: BlobStore): Promise<boolean> =>
      this.scratch.lend(async (path) => {
        await Deno.writeFile(path, bytes);
        await store.put(key, path);
      }).then(() => true, () => false);
    if (this.shared && Date.now() >= Math.max(this.#unwritableUntil, this.#unreachableUntil)) {
      if (await putIn(this.shared)) return true;
      this.#unwritableUntil = Date.now() + REST_MS;
    }
    return await putIn(this.own);
  }

  async remove(key: string): Promise<void> {
    await this.own.remove(key).catch(() => {});
    if (Date.now() >= this.#unwritableUntil) await this.shared?.remove(key).catch(() => {});
  }

  async #fromShared<T>(read: (store: BlobStore) => Promise<T>): Promise<T | undefined> {
    if (!this.shared || Date.now() < this.#unreachableUntil) return undefined;
    return await read(this.shared).catch((thrown) => {
      if (!(thrown instanceof FileGone)) this.#unreachableUntil = Date.now() + REST_MS;
      return undefined;
    });
  }
}
