import { byWeight } from "../../../lib/collections.ts";
import { metersBetween, type Point } from "../../../lib/geography.ts";
import type { Box, CatalogFeed, FeedList } from "./feed-list.ts";
import { type Town, townKey } from "./gazetteer.ts";

const MOST_FEEDS = 5;
const LEAST_SCORE = { main: -1.5, other: 2.5 };
/** A box may stop just short of the point that stands for a town. */
const MARGIN_DEGREES = 0.02;
/** A network wider than this joins cities, unless it is named for this one. */
const WIDEST_LOCAL_KM = 260;

const PASSES_THROUGH =
  /amtrak|megabus|flix|blablacar|greyhound|trailways|peter pan|jefferson lines|coach ?(usa|lines|es)|bus ?lines|stage ?lines|via rail|eurostar|thalys|\balsa\b|aecfa|ouibus|ouigo|\btgv\b|trenitalia|intercity|intercités|long.distance|fernverkehr|airline|airways|airport|aéroport|aeropuerto|flughafen|shuttle|limousine|cruise|\btours?\b|sightseeing|charter|^\w+ to \w+|daytrip|corridor|trails\b|観光|高速|空港|リムジン/i;
const NOT_FOR_EVERYONE =
  /universit|college|campus|school|scolaire|hospital|medical|senior|paratransit|dial.a.ride|on.demand|demand.response|à la demande|\bflex\b|\btad\b|covoiturage|carpool|vanpool|national park|casino|institute|on aging|community action|resort|\btest\b/i;
const MINOR =
  /ferr(y|ies)|water ?taxi|boat|trolley|circulator|streetcar|\btma\b|commuter|express|navette|funicula/i;

/** The timetables that a town's residents ride, the main one first, going by the catalogue alone. */
export function feedsAt(town: Town, list: FeedList): CatalogFeed[] {
  const [main, ...others] = byWeight(
    list.timetables.filter((feed) => mayServe(feed, town)).map((
      feed,
    ) => [feed, scoreOf(feed, town, list)]),
  );
  if (!main || main[1] < LEAST_SCORE.main) return [];
  const chosen = [main[0]];
  for (const [feed, score] of others) {
    const isAlive = feed.status !== "inactive" ||
      feed.provider === main[0].provider && main[0].status === "inactive";
    if (score >= LEAST_SCORE.other && isAlive && !chosen.some((other) => isCopy(feed, other))) {
      chosen.push(feed);
    }
  }
  return chosen.slice(0, MOST_FEEDS);
}

/** Whether the catalogue itself ties a feed to the town, and not only its box. */
export function isNamedFor(feed: CatalogFeed, town: Town): boolean {
  return isInName(feed, town) || town.names.includes(`|${townKey(feed.town)}|`);
}

function isInName({ provider, name }: CatalogFeed, town: Town): boolean {
  const text = ` ${townKey(`${provider} ${name}`)} `;
  return town.names.split("|").some((one, at) =>
    (at === 1 || one.length > 4) && text.includes(` ${one} `)
  );
}

function mayServe(feed: CatalogFeed, town: Town): boolean {
  const { box, country, status, url, mirrorUrl } = feed;
  if (
    status === "development" || !(url ?? mirrorUrl) || country !== town.country
  ) return false;
  if (widthOf(feed) > WIDEST_LOCAL_KM && !isInName(feed, town)) return false;
  const isHere = box ? holds(box, town) : isNamedFor(feed, town) &&
    (!["US", "CA"].includes(country) || townKey(feed.region) === townKey(town.region));
  const words = `${feed.provider.split(",")[0]} ${feed.name}`;
  return isHere && !PASSES_THROUGH.test(words) &&
    !NOT_FOR_EVERYONE.test(words.replace(town.name, ""));
}

export function holds({ south, north, west, east }: Box, { lat, lon }: Point): boolean {
  return lat >= south - MARGIN_DEGREES && lat <= north + MARGIN_DEGREES &&
    lon >= west - MARGIN_DEGREES && lon <= east + MARGIN_DEGREES;
}

export function centreOf({ south, north, west, east }: Box): Point {
  return { lat: (south + north) / 2, lon: (west + east) / 2 };
}

function widthOf({ box }: CatalogFeed): number {
  return box
    ? metersBetween({ lat: box.south, lon: box.west }, { lat: box.north, lon: box.east }) / 1000
    : 0;
}

/** A main network is named for its town, is about as wide as a town of that size, and has it in the middle. */
function scoreOf(feed: CatalogFeed, town: Town, list: FeedList): number {
  const usualKm = 12 * (town.population / 20_000) ** 0.42;
  const width = Math.max(widthOf(feed), 1);
  const ratio = Math.log2(width / usualKm);
  const offCentre = feed.box ? metersBetween(centreOf(feed.box), town) / 1000 / width : 0;
  const fit = feed.box ? (ratio < 0 ? 1.6 * ratio : -0.6 * ratio) - 9 * offCentre : -2.5;
  return 5 + fit + 1.5 * +isInName(feed, town) + 1.5 * +isNamedFor(feed, town) +
    1.5 * +(list.liveFeedsOf(feed).length > 0) + 0.3 * +feed.isOfficial -
    2 * +(feed.status === "inactive") -
    2 * +MINOR.test(`${feed.provider} ${feed.name}`);
}

/** One network is often listed twice, by two sources. */
function isCopy(a: CatalogFeed, b: CatalogFeed): boolean {
  const [first, second] = [a, b].map(({ provider }) => townKey(provider.replace(/\(.*/, "")));
  const edges = ["south", "north", "west", "east"] as const;
  const hasSameBox = a.box && b.box &&
    edges.every((edge) => Math.abs(a.box![edge] - b.box![edge]) < 0.01);
  const isSameProvider = first.includes(second) || second.includes(first);
  return hasSameBox || isSameProvider && (a.name === b.name || !a.name || !b.name);
}
