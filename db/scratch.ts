import { createHash } from "node:crypto";
import { join } from "node:path";
import { discard, removeOlderThan } from "../lib/folders.ts";

/** Longer than any import or question takes. */
const KEPT_MS = 15 * 60_000;

export type WriteFile = (path: string) => Promise<void>;

/** Files on their way to a blob store, and files made from a blob store's. All are safe to delete. */
export class Scratch {
  #sweptAt = 0;
  readonly #making = new Map<string, Promise<void>>();

  constructor(readonly folder: string) {}

  /** Lends `work` a path that is free, and removes whatever is left there. */
  async lend<T>(work: (path: string) => Promise<T>): Promise<T> {
    await Deno.mkdir(this.folder, { recursive: true });
    if (Date.now() - this.#sweptAt > KEPT_MS) {
      this.#sweptAt = Date.now();
      await removeOlderThan(this.folder, KEPT_MS);
    }
    const path = join(this.folder, crypto.randomUUID());
    try {
      return await work(path);
    } finally {
      await discard(path);
    }
  }

  /** A Parquet file made from `sources`, and made again when it is old. */
  async derived(sources: readonly string[], write: WriteFile): Promise<string> {
    const name = createHash("sha256").update(sources.join("\n")).digest("hex").slice(0, 32);
    const target = join(this.folder, `${name}.parquet`);
    const madeAt = (await Deno.stat(target).catch(() => undefined))?.mtime?.getTime() ?? 0;
    if (Date.now() - madeAt < KEPT_MS / 2) return target;
    const others = this.#making.get(name);
    // Its caller may hang up, which must not fail this one.
    if (others) return await others.catch(() => {}).then(() => this.derived(sources, write));
    const making = this.lend(async (path) => {
      await write(path);
      await Deno.rename(path, target);
    }).finally(() => this.#making.delete(name));
    this.#making.set(name, making);
    await making;
    return target;
  }
}
