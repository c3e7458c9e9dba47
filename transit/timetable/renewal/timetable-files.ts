import { join } from "node:path";
import type { Storage } from "../../../db/storage.ts";
import { trimFolders } from "../../../lib/folders.ts";
import type { FeedVersion } from "./store.ts";

const FOLDER = "compiled";
/** Past this, those that were opened longest ago are removed from this machine. */
const MOST_BYTES = 2_000_000_000;
const NAME = /\/(\d+)-(\d+)(?:-(\d+))?\.bin$/;

/** One source's compiled timetables or maps, a file each: the one in force, and any that is held back. */
export class TimetableFiles {
  readonly #folder: string;

  /** `patienceMs` is how long a bucket is worth waiting for. */
  constructor(
    private readonly storage: Storage,
    source: string,
    private readonly patienceMs: number,
  ) {
    this.#folder = `${FOLDER}/${source}`;
  }

  /** The feed versions fetched later than `newerThan`, newest first. */
  async load(newerThan: number): Promise<FeedVersion[]> {
    const { derived, roots } = this.storage;
    const versions: FeedVersion[] = [];
    for (const key of await derived.listWithin(this.#folder, this.patienceMs)) {
      const [, fetchedAt, revision, startsAt] = NAME.exec(key) ?? [];
      const packed = +fetchedAt > newerThan && await derived.read(key);
      if (packed) {
        versions.push({
          packed,
          fetchedAt: +fetchedAt,
          revision: +revision,
          startsAt: startsAt ? +startsAt : undefined,
        });
      }
    }
    for (const root of roots) {
      await Deno.utime(join(root, this.#folder), new Date(), new Date()).catch(() => {});
    }
    return versions.sort((a, b) => b.fetchedAt - a.fetchedAt);
  }

  /** Beside a version that is held back, the one fetched at `inForceSince` is kept. False if it could not be written. */
  async save(
    { packed, fetchedAt, revision, startsAt }: FeedVersion,
    inForceSince: number,
  ): Promise<boolean> {
    const { derived, roots } = this.storage;
    const key = `${this.#folder}/${[fetchedAt, revision, startsAt ?? []].flat().join("-")}.bin`;
    if (!await derived.put(key, packed)) return false;
    for (const other of await derived.list(this.#folder)) {
      const fetched = Number(NAME.exec(other)?.[1]);
      const isKept = other === key || fetched > fetchedAt ||
        startsAt !== undefined && fetched === inForceSince;
      if (!isKept) await derived.remove(other);
    }
    for (const root of roots) await trimFolders(join(root, FOLDER), MOST_BYTES);
    return true;
  }
}
