import { getOrInsert, unique } from "../../../lib/collections.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import { flattened, shortened } from "../../../lib/wording.ts";

const MAX_TEXT = 300;
const MOST_REDIRECTS = 10;
const PIECE_CHARACTERS = 65_536;

export interface Box {
  south: number;
  north: number;
  west: number;
  east: number;
}

/** A row of the Mobility Database's catalogue. Anyone may propose one, so none of it is trusted. */
export interface CatalogFeed {
  id: string;
  /** "gtfs" for a timetable. For a live feed, some of "tu", "vp" and "sa". */
  kinds: string[];
  /** Of a live feed: its timetables. */
  timetableIds: string[];
  provider: string;
  name: string;
  country: string;
  region: string;
  town: string;
  box: Box | undefined;
  status: string;
  isOfficial: boolean;
  features: string[];
  redirectIds: string[];
  url: string | undefined;
  mirrorUrl: string | undefined;
  licenseUrl: string | undefined;
  key: { place: "query" | "header"; name: string; infoUrl: string | undefined } | undefined;
}

export class FeedList {
  /** Those that have not been replaced. */
  readonly timetables: CatalogFeed[];
  readonly #byId: Map<string, CatalogFeed>;
  readonly #live = new Map<CatalogFeed, CatalogFeed[]>();

  /** Throws if the text is not the catalogue. */
  static async parse(text: string): Promise<FeedList> {
    const reader = new (await import("../../../lib/csv.ts")).CsvReader();
    const starts = Array.from(
      { length: Math.ceil(text.length / PIECE_CHARACTERS) },
      (_, at) => at * PIECE_CHARACTERS,
    );
    const [headers = [], ...rows] = (await mapInTurns(
      starts,
      (start) => reader.read(text.slice(start, start + PIECE_CHARACTERS), start === starts.at(-1)),
    )).flat();
    const columns = new Map(headers.map((header, at) => [header.trim(), at]));
    const feeds = await mapInTurns(
      rows,
      (cells) => toFeed((header) => cells[columns.get(header) ?? -1]?.trim() ?? ""),
    );
    const list = new FeedList(feeds.filter(({ id }) => /^[\w.-]{1,100}$/.test(id)));
    if (list.timetables.length === 0) throw new Error("it lists no timetables");
    return list;
  }

  private constructor(feeds: CatalogFeed[]) {
    this.#byId = new Map(feeds.map((feed) => [feed.id, feed]));
    const current = feeds.filter(({ status }) => status !== "deprecated");
    this.timetables = current.filter(isTimetable);
    for (const feed of current.filter((one) => !isTimetable(one) && one.url)) {
      for (const timetable of unique(feed.timetableIds.flatMap((id) => this.current(id)))) {
        getOrInsert(this.#live, timetable, () => []).push(feed);
      }
    }
  }

  /** The row with this id, or else those that have replaced it. */
  current(id: string, redirects = 0): CatalogFeed[] {
    const feed = this.#byId.get(id);
    if (!feed || redirects > MOST_REDIRECTS) return [];
    if (feed.status !== "deprecated") return [feed];
    return feed.redirectIds.slice(0, 3).flatMap((next) => this.current(next, redirects + 1));
  }

  liveFeedsOf(timetable: CatalogFeed): readonly CatalogFeed[] {
    return this.#live.get(timetable) ?? [];
  }
}

export function isTimetable({ kinds }: CatalogFeed): boolean {
  return kinds[0] === "gtfs";
}

/** With which of its feeds this is, where the city has several of one provider's. */
export function agencyNameOf(feed: CatalogFeed, among: readonly CatalogFeed[]): string {
  const hasSibling = among.some((other) => other !== feed && other.provider === feed.provider);
  const provider = feed.provider.length > 70 ? feed.provider.split(",")[0] : feed.provider;
  return shortened(hasSibling ? `${provider}, ${feed.name || feed.id}` : provider || feed.id, 100);
}

function toFeed(cell: (header: string) => string): CatalogFeed {
  const text = (header: string): string => shortened(flattened(cell(header)), MAX_TEXT);
  const list = (header: string): string[] =>
    cell(header).split("|").map((one) => one.trim()).filter(Boolean);
  const address = (header: string): string | undefined =>
    /^https?:\/\/\S/i.test(cell(header)) && URL.canParse(cell(header)) ? cell(header) : undefined;
  const [south, north, west, east] = [
    "minimum_latitude",
    "maximum_latitude",
    "minimum_longitude",
    "maximum_longitude",
  ]
    .map((edge) => Number(cell(`location.bounding_box.${edge}`)));
  const place = ({ 1: "query", 2: "header" } as const)[+cell("urls.authentication_type")];
  const keyName = cell("urls.api_key_parameter_name");
  return {
    id: cell("id"),
    kinds: cell("data_type") === "gtfs"
      ? ["gtfs"]
      : list("entity_type").filter((kind) => kind !== "gtfs"),
    timetableIds: list("static_reference"),
    provider: text("provider"),
    name: text("name"),
    country: cell("location.country_code"),
    region: text("location.subdivision_name"),
    town: text("location.municipality"),
    // An edge at zero comes from a stop at 0,0.
    box: south && north && west && east ? { south, north, west, east } : undefined,
    status: cell("status"),
    isOfficial: cell("is_official") === "True",
    features: list("features"),
    redirectIds: list("redirect.id"),
    url: address("urls.direct_download"),
    mirrorUrl: address("urls.latest"),
    licenseUrl: address("urls.license"),
    key: place &&
      {
        place,
        name: /^[\w-]+$/.test(keyName) ? keyName : "api_key",
        infoUrl: address("urls.authentication_info"),
      },
  };
}
