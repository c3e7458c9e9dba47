import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { discard, entriesOf, removeOlderThan } from "../../lib/folders.ts";
import type { Dataset, DatasetFiles } from "./dataset.ts";

/** Raise it whenever the same export would be stored or judged differently. */
const FORMAT = "v2";
const MANIFEST = "dataset.json";
/** Earlier copies stay a while for the questions and processes that are still reading them. */
const COPIES_KEPT = 3;
const DAY_MS = 24 * 3600 * 1000;
const UNUSED_AFTER_MS = 30 * DAY_MS;

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

/** One source's imports in `DATA_DIR`, each under a key made from its content. Safe to delete. */
export class ImportCache {
  readonly #root: string;
  readonly #folder: string;

  constructor(dataDir: string, source: string) {
    this.#root = join(dataDir, "imports", FORMAT);
    this.#folder = join(this.#root, digestOf(source));
  }

  async open(key: string): Promise<Dataset | undefined> {
    const folder = join(this.#folder, "copies", key);
    try {
      const stored: Dataset = JSON.parse(await Deno.readTextFile(join(folder, MANIFEST)));
      const dataset = { ...stored, files: movedTo(folder, stored.files) };
      if (!await isIntact(dataset)) return undefined;
      const now = new Date();
      for (const used of [folder, this.#folder]) await Deno.utime(used, now, now).catch(() => {});
      return dataset;
    } catch {
      return undefined;
    }
  }

  /** The key that the source had when it last bore this stamp, which saves reading it to find out. */
  async keyAt(stamp: string): Promise<string | undefined> {
    const noted = await Deno.readTextFile(join(this.#folder, "stamp")).catch(() => "");
    const [digest, key] = noted.split(" ");
    return digest === digestOf(stamp) ? key : undefined;
  }

  async noteStamp(stamp: string, key: string): Promise<void> {
    await Deno.writeTextFile(join(this.#folder, "stamp"), `${digestOf(stamp)} ${key}`)
      .catch(() => {});
  }

  /** Has `write` fill a new folder, which is put in place whole or not at all. */
  async add(
    key: string,
    write: (folder: string) => Promise<Result<Dataset>>,
  ): Promise<Result<Dataset>> {
    const draft = join(this.#folder, "drafts", crypto.randomUUID());
    const copies = join(this.#folder, "copies");
    try {
      for (const each of [draft, copies]) await Deno.mkdir(each, { recursive: true, mode: 0o700 });
      const written = await write(draft);
      if (!written.ok) return written;
      // Another process may have imported the same meanwhile.
      const theirs = await this.open(key);
      if (theirs) return ok(theirs);
      const folder = join(copies, key);
      const dataset = { ...written.value, files: movedTo("", written.value.files) };
      await Deno.writeTextFile(join(draft, MANIFEST), JSON.stringify(dataset));
      await discard(folder);
      await Deno.rename(draft, folder);
      await this.#tidy();
      return ok({ ...dataset, files: movedTo(folder, dataset.files) });
    } catch (thrown) {
      if (!(thrown instanceof Error && "code" in thrown)) throw thrown;
      const theirs = await this.open(key);
      return theirs ? ok(theirs) : unavailable(
        `The export could not be stored (${thrown.code}). Set DATA_DIR to a folder that can be ` +
          "written and has room.",
      );
    } finally {
      await discard(draft);
    }
  }

  async #tidy(): Promise<void> {
    const copies = await entriesOf(join(this.#folder, "copies"));
    for (const { path } of copies.slice(COPIES_KEPT)) await discard(path);
    await removeOlderThan(join(this.#folder, "drafts"), DAY_MS);
    const now = new Date();
    await Deno.utime(this.#folder, now, now);
    await removeOlderThan(this.#root, UNUSED_AFTER_MS);
  }
}

/** Whether all of a dataset's files are still there. */
export async function isIntact({ files }: Dataset): Promise<boolean> {
  const paths = [...files.wholeTrips, ...files.trips, ...files.visits, ...files.scheduled];
  return await Promise.all(paths.map((path) => Deno.stat(path)))
    .then((stats) => stats.every(({ size }) => size > 0), () => false);
}

function movedTo(folder: string, files: DatasetFiles): DatasetFiles {
  const move = (paths: string[]): string[] => paths.map((path) => join(folder, basename(path)));
  return {
    wholeTrips: move(files.wholeTrips),
    trips: move(files.trips),
    visits: move(files.visits),
    scheduled: move(files.scheduled),
  };
}
