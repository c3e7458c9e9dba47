import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type Clock, DAY } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { Point } from "../../lib/geography.ts";
import { ok, type Result } from "../../domain/result.ts";
import { flattened, shortened } from "../../lib/wording.ts";
import type { Work } from "../../domain/work.ts";
import type { Download } from "../feeds/download.ts";
import { type CachePolicy, Feed } from "../feeds/feed.ts";
import { decodeRows, looseText } from "../feeds/json-rows.ts";

const POLICY: CachePolicy = { freshSeconds: DAY, usableSeconds: DAY, refreshesInBackground: false };
const CACHED_QUERIES = 1000;
const MAX_REPLY_BYTES = 1_000_000;
const MAX_NAME_CHARACTERS = 120;

export interface NamedPoint extends Point {
  name: string;
}

/** Pelias gives `label`, Nominatim `display_name`, and Photon the parts. */
const featureSchema = z.object({
  geometry: z.object({
    type: z.literal("Point"),
    coordinates: z.tuple([z.number().min(-180).max(180), z.number().min(-90).max(90)], z.number()),
  }),
  properties: z.object({
    label: looseText,
    display_name: looseText,
    name: looseText,
    housenumber: looseText,
    street: looseText,
    city: looseText,
  }).nullish(),
});

/** Finds addresses with any service that answers in GeoJSON. */
export class Geocoder {
  readonly #feeds = new LRUCache<string, Feed<NamedPoint[]>>({ max: CACHED_QUERIES });

  /** `template` has `{query}`, and may have `{lat}` and `{lon}`. */
  constructor(readonly template: string, readonly download: Download, readonly clock: Clock) {}

  /** Best first. */
  async find(query: string, near: Point, work: Work): Promise<Result<NamedPoint[]>> {
    const values = {
      query: query.toWellFormed(),
      lat: near.lat.toFixed(4),
      lon: near.lon.toFixed(4),
    };
    const url = this.template.replace(
      /\{(query|lat|lon)\}/g,
      (_, name: keyof typeof values) => encodeURIComponent(values[name]),
    );
    const feed = getOrInsert(this.#feeds, url, () =>
      new Feed({
        name: "the geocoder",
        policy: POLICY,
        fetch: () => this.download({ url, maxBytes: MAX_REPLY_BYTES }),
        decode: (body) =>
          decodeRows(body, "features", featureSchema).rows.map((row) => toPoint(row, query)),
      }, this.clock));
    const reading = await feed.read(work);
    return reading.ok ? ok(reading.value.value) : reading;
  }
}

function toPoint(
  { geometry, properties: said }: z.infer<typeof featureSchema>,
  query: string,
): NamedPoint {
  const [lon, lat] = geometry.coordinates;
  const parts = said ? [said.name, `${said.housenumber} ${said.street}`.trim(), said.city] : [];
  const name = said?.label || said?.display_name || parts.filter(Boolean).join(", ") || query;
  return { lat, lon, name: shortened(flattened(name), MAX_NAME_CHARACTERS) };
}
