import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { err, ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { type Clock, DAY } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { Point } from "../../lib/geography.ts";
import { flattened, shortened } from "../../lib/wording.ts";
import type { Download } from "../feeds/download.ts";
import { type CachePolicy, Feed } from "../feeds/feed.ts";
import { decodeRows, looseText } from "../feeds/json-rows.ts";

const POLICY: CachePolicy = { freshSeconds: DAY, usableSeconds: DAY, refreshesInBackground: false };
const CACHED_QUERIES = 1000;
const MAX_REPLY_BYTES = 1_000_000;
const MAX_NAME_CHARACTERS = 120;

/** A rider waits this long for a turn. */
const LONGEST_WAIT_MS = 5000;
/** After a 429 that names no time. */
const USUAL_PAUSE_SECONDS = 30;
/** What Pelias, Nominatim and Photon call a town or more, and then less than a town but more than a house. */
const TOWN_OR_MORE =
  /^(city|town|village|municipality|localadmin|borough|(macro)?county|(macro)?region|state|province|country)$/;
const NO_HOUSE =
  /^(street|road|neighbou?rhood|suburb|quarter|district|locality|hamlet|postcode|postalcode)$/;

export interface NamedPoint extends Point {
  name: string;
  /** Whose data it is, where a geocoder found it. */
  credit?: string;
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
    layer: looseText,
    addresstype: looseText,
    type: looseText,
    match_type: looseText,
    osm_key: looseText,
  }).nullish(),
});

const creditSchema = z.object({
  licence: looseText,
  geocoding: z.object({ attribution: looseText }).nullish().catch(null),
});

type Feature = z.infer<typeof featureSchema>;

/** Finds addresses with any service that answers in GeoJSON. */
export class Geocoder {
  readonly #feeds = new LRUCache<string, Feed<NamedPoint[]>>({ max: CACHED_QUERIES });

  #nextTurnAt = 0;
  #pausedUntil = 0;

  /** `template` has `{query}`, and may have `{lat}` and `{lon}`. */
  constructor(
    readonly template: string,
    readonly perSecond: number,
    readonly download: Download,
    readonly clock: Clock,
  ) {}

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
        fetch: () => this.#fetchInTurn(url),
        decode: (body) => pointsIn(body, query),
      }, this.clock));
    const reading = await feed.read(work);
    return reading.ok ? ok(reading.value.value) : reading;
  }

  /** Public geocoders set one pace for a whole application, and a 429 is for every address. */
  async #fetchInTurn(url: string): ReturnType<Download> {
    const busy = err({ reason: "it is busy, so ask again shortly" });
    const turn = Math.max(this.clock(), this.#nextTurnAt);
    if (turn - this.clock() > LONGEST_WAIT_MS || this.clock() < this.#pausedUntil) return busy;
    this.#nextTurnAt = turn + 1000 / this.perSecond;
    await sleep(Math.max(turn - this.clock(), 0));
    if (this.clock() < this.#pausedUntil) return busy;
    const reply = await this.download({ url, maxBytes: MAX_REPLY_BYTES });
    if (reply.ok || reply.error.status !== 429 && !reply.error.retryAfterSeconds) return reply;
    this.#pausedUntil = this.clock() +
      1000 * (reply.error.retryAfterSeconds ?? USUAL_PAUSE_SECONDS);
    return busy;
  }
}

function pointsIn(body: Uint8Array, query: string): NamedPoint[] {
  const { rows } = decodeRows(body, "features", featureSchema);
  const { licence, geocoding } = creditSchema.parse(JSON.parse(new TextDecoder().decode(body)));
  return rows.filter((row) => !isFallback(row, query)).map((row) => {
    const credit = licence || geocoding?.attribution ||
      row.properties?.osm_key && "© OpenStreetMap contributors";
    return {
      ...toPoint(row, query),
      credit: credit ? shortened(flattened(credit), MAX_NAME_CHARACTERS) : undefined,
    };
  });
}

/** A geocoder that cannot find a house gives its street, or the middle of its city. */
function isFallback({ properties: said }: Feature, query: string): boolean {
  if (!said) return false;
  const kind = said.layer || said.addresstype || said.type;
  const asksForHouse =
    /^\s*\d+[a-z]?(-\d+)?,? (?!(st|street|ave?|avenue)\b)|\p{L} \d{1,4}[a-z]?(,|$)/iu.test(query);
  return said.match_type === "fallback" || said.layer === "locality" || TOWN_OR_MORE.test(kind) ||
    asksForHouse && NO_HOUSE.test(kind);
}

function toPoint(
  { geometry, properties: said }: Feature,
  query: string,
): NamedPoint {
  const [lon, lat] = geometry.coordinates;
  const parts = said ? [said.name, `${said.housenumber} ${said.street}`.trim(), said.city] : [];
  const name = said?.label || said?.display_name || parts.filter(Boolean).join(", ") || query;
  return { lat, lon, name: shortened(flattened(name), MAX_NAME_CHARACTERS) };
}
