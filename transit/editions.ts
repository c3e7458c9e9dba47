import { createHash } from "node:crypto";
import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import { invalid, notFound, unavailable } from "../domain/errors.ts";
import { type Err, ok, type Result } from "../domain/result.ts";
import type { Edition, Editions, FoundEdition } from "../domain/schedule.ts";
import { perValue } from "../lib/memo.ts";
import type { Transit } from "./answers/transit.ts";
import type { City } from "./city/city.ts";
import type { Download } from "./feeds/download.ts";
import { editionOf } from "./places/schedule.ts";
import { compileInWorker } from "./timetable/compile/compile-in-worker.ts";
import type { Dialect } from "./timetable/dialect.ts";
import { Network } from "./timetable/network.ts";
import { openNetwork } from "./timetable/renewal/open-network.ts";

const LARGEST_BYTES = 100_000_000;
/** A smaller zip is compiled sooner than a worker starts. */
const SMALL_BYTES = 20_000;
const DOWNLOAD_MS = 120_000;
const DOWNLOAD_KEPT_MS = 3_600_000;
const DIALECT: Dialect = { keepsShapes: true, keepsNamesakeRoutes: true };

type Zip = Uint8Array<ArrayBuffer>;

/** The timetables that an operator names: a city's own, or a zip at a URL or a path. */
export function editionsOf(transit: Transit, download: Download): Editions {
  const found = new LRUCache<string, FoundEdition>({ max: 20, ttl: DOWNLOAD_KEPT_MS });

  async function ofCity({ name, agencies: [agency] }: City): Promise<Result<FoundEdition>> {
    const network = await agency.currentTimetable({});
    if (!network.ok) return network;
    const read = (): Promise<Result<Edition>> =>
      Promise.resolve(ok(editionOf(network.value, `the timetable for ${name}`)));
    return ok({ version: versionOf(network.value), read });
  }

  /** The zip is not kept, since an export that was imported with it never needs it again. */
  async function ofZip(
    key: string,
    name: string,
    fetchZip: () => Promise<Result<Zip>>,
  ): Promise<Result<FoundEdition>> {
    if (found.has(key)) return ok(found.get(key)!);
    const zip = await fetchZip();
    if (!zip.ok) return zip;
    const read = async (): Promise<Result<Edition>> => {
      const again = await fetchZip();
      return again.ok ? await compiled(again.value, name) : again;
    };
    const edition = { version: createHash("sha256").update(zip.value).digest("hex"), read };
    found.set(key, edition);
    return ok(edition);
  }

  return {
    isCity: (reference) => transit.cities.ownCity(reference) !== undefined,
    async find(reference) {
      const city = transit.cities.ownCity(reference);
      if (city) return await ofCity(city);
      const url = /^https?:/i.test(reference) ? URL.parse(reference) : null;
      if (url) {
        return await ofZip(reference, `the timetable at ${url.host}`, async () => {
          const body = await download({
            url: reference,
            maxBytes: LARGEST_BYTES,
            totalMs: DOWNLOAD_MS,
          });
          return body.ok
            ? body
            : unavailable(`The timetable at ${url.host} cannot be had: ${body.error.reason}.`);
        });
      }
      const name = basename(reference);
      const stat = await Deno.stat(reference).catch(() => undefined);
      if (!stat?.isFile) {
        return notFound(
          `gtfs '${name}' is no file and no city. Give a GTFS zip's path or URL, or a city's code.`,
        );
      }
      if (stat.size > LARGEST_BYTES) {
        return invalid(`${name} is over ${LARGEST_BYTES / 1e6} MB, the limit.`);
      }
      return await ofZip(
        JSON.stringify([reference, stat.size, stat.mtime, stat.ctime]),
        name,
        () => Deno.readFile(reference).then(ok, () => unavailable(`${name} cannot be read.`)),
      );
    },
  };
}

const versionOf = perValue(({ patterns, calendar }: Network): string => {
  const hash = createHash("sha256").update(JSON.stringify(calendar.services));
  for (const { trips, timings, notTimepoints } of patterns) {
    hash.update(JSON.stringify([trips, timings, notTimepoints]));
  }
  return hash.digest("hex");
});

async function compiled(zip: Zip, name: string): Promise<Result<Edition>> {
  const refused = ({ error }: Err): Err =>
    invalid(`The timetable ${name} cannot be used: ${error.message}.`);
  if (zip.length < SMALL_BYTES) {
    // Named so that Deno fetches the zip's reader only once there is a zip.
    const { compileGtfs }: typeof import("./timetable/compile/compile.ts") = await import(
      import.meta.resolve("./timetable/compile/compile.ts")
    );
    const network = await compileGtfs(zip, DIALECT);
    return network.ok ? ok(editionOf(new Network(network.value, DIALECT), name)) : refused(network);
  }
  const packed = await compileInWorker({ zip, dialect: DIALECT }, () => {});
  return packed.ok
    ? ok(editionOf(await openNetwork(packed.value, DIALECT), name))
    : refused(packed);
}
