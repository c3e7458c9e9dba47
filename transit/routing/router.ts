import { LRUCache } from "lru-cache";
import type { TimeSpan } from "../../domain/time-span.ts";
import { HOUR, MINUTE } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { Latest, perValue } from "../../lib/memo.ts";
import { closuresDuring } from "../realtime/closures-in-force.ts";
import type { Walker } from "../streets/walker.ts";
import type { Network, Station } from "../timetable/network.ts";
import type { Service } from "./available-trips.ts";
import { withEasiestChanges } from "./easy-changes.ts";
import { type EndWalk, type Journey, rideCount } from "./journey.ts";
import { type Aboard, type Found, type Preferences, search } from "./raptor.ts";
import { Region } from "./region.ts";
import { buildTables, type Tables } from "./routing-table.ts";
import { walksBetween } from "./transfers.ts";

/** Nearly every journey fits in the first; the second waits out a night's closure. */
const REACHES = [3 * HOUR, 27 * HOUR];
/** Questions whose times fall in one step share their tables. */
const STEP = 2 * HOUR;
/** An option with fewer changes is dropped when it costs more time than this. */
const LONGEST_DETOUR = HOUR;
export const MOST_JOURNEYS = 3;
/** Each takes 8 bytes, and its share of a trip. */
const CACHED_TIMES = 4_000_000;
const LEAST_TABLE_SIZE = 100_000;
const MOST_LIVE_TABLES = 3;

export interface Routing extends Preferences {
  /** One for each of the router's networks. */
  services: readonly Service[];
  access: readonly EndWalk[];
  egress: readonly EndWalk[];
  /** In place of `access`. */
  aboard?: Aboard;
  /** Whether `time` is when to arrive by, and not when to leave. */
  arriveBy: boolean;
  time: number;
  now: number;
  /** No journey that is to arrive by a time may leave before this. */
  earliest?: number;
  /** No journey that is to leave at a time may arrive after this. */
  latest?: number;

  /** Whether to give up rather than look past the next few hours. */
  isSoonOnly?: boolean;
  /** Whether only the best journey is wanted. */
  isBestOnly?: boolean;
}

const idOf = perValue((_: object) => crypto.randomUUID());
const routers = perValue((_: Network) => new LRUCache<string, Router>({ max: 6 }));

/** Finds journeys over some networks, keeping the tables that recent questions needed. */
export class Router {
  readonly #region: Promise<Region>;
  readonly #building = new Map<string, Promise<Tables>>();
  readonly #tables = new LRUCache<string, Tables>({
    maxSize: CACHED_TIMES,
    sizeCalculation: ({ size }) => Math.min(Math.max(size, LEAST_TABLE_SIZE), CACHED_TIMES / 2),
  });
  /** A live table holds on to its feeds' copies, so it goes as soon as one of them is replaced. */
  readonly #liveTables = new Latest<LRUCache<string, Tables>>();

  /** Shared by every question about the same networks. */
  static over(networks: readonly Network[], walker?: Walker): Router {
    const key = [...networks, ...walker ? [walker] : []].map(idOf).join();
    return getOrInsert(routers(networks[0]), key, () => new Router(networks, walker));
  }

  private constructor(networks: readonly Network[], walker?: Walker) {
    this.#region = Region.join(networks, walker && walksBetween(networks, walker));
  }

  /** The best journey first, then those with fewer changes. None wastes time at its free end. */
  async journeys(routing: Routing): Promise<Journey[]> {
    const outcome = await this.#searchOut(routing);
    if (!outcome) return [];
    const { arriveBy, access, egress, time } = routing;
    const { tables, found } = outcome;
    const freeEnd = ({ departure, arrival }: Journey): number => arriveBy ? departure : arrival;
    const best = found.journeys.at(-1)!;
    return found.journeys.toReversed()
      .filter((journey) => Math.abs(freeEnd(journey) - freeEnd(best)) <= LONGEST_DETOUR)
      .slice(0, routing.isBestOnly ? 1 : MOST_JOURNEYS)
      .map((journey) =>
        routing.leavesWithinSeconds !== undefined || routing.aboard
          ? journey
          : search(arriveBy ? tables.forward : tables.backward, {
            starts: arriveBy ? access : egress,
            goals: arriveBy ? egress : access,
            time: freeEnd(journey),
            limit: time,
            preferences: { ...routing, maxRides: rideCount(journey) },
            opposite: found,
          }).journeys.at(-1) ?? journey
      ).map((journey) => withEasiestChanges(journey, routing));
  }

  async connects({ access, egress }: Pick<Routing, "access" | "egress">): Promise<boolean> {
    const stationsOf = (walks: readonly EndWalk[]): Station[] =>
      walks.map(({ station }) => station);
    return (await this.#region).connects(stationsOf(access), stationsOf(egress));
  }

  /** One search's best journey, which may wait longer than it need at its free end. */
  async quickest(routing: Routing): Promise<Journey | undefined> {
    return (await this.#searchOut(routing))?.found.journeys.at(-1);
  }

  async #searchOut(routing: Routing): Promise<{ tables: Tables; found: Found } | undefined> {
    const { access, egress, arriveBy, time, earliest = -Infinity, latest = Infinity } = routing;
    const step = Math.floor(time / STEP) * STEP;
    for (const reach of reachesFor(routing)) {
      const span = arriveBy
        ? { from: step - reach, to: step + STEP }
        : { from: step, to: step + STEP + reach };
      const tables = await this.#tablesFor(span, routing);
      const found = search(arriveBy ? tables.backward : tables.forward, {
        starts: arriveBy ? egress : access,
        goals: arriveBy ? access : egress,
        time,
        limit: arriveBy ? Math.max(span.from, earliest) : Math.min(span.to, latest),
        preferences: routing,
        aboard: routing.aboard,
      });
      if (found.journeys.length > 0) return { tables, found };
      if (arriveBy && earliest >= span.from) return undefined;
    }
  }

  #tablesFor(span: TimeSpan, { services, now }: Routing): Tables | Promise<Tables> {
    const key = `${span.from} ${span.to}  ${services.map((one) => keyOf(one, span, now))}`;
    const copies = services.flatMap(({ feeds }) => feeds.map(({ trips }) => idOf(trips))).join();
    const cache = copies
      ? this.#liveTables.of([copies], () => new LRUCache({ max: MOST_LIVE_TABLES }))
      : this.#tables;
    return cache.get(key) ?? getOrInsert(this.#building, key, async () => {
      try {
        const tables = await buildTables(await this.#region, services, { span, now });
        cache.set(key, tables);
        return tables;
      } finally {
        this.#building.delete(key);
      }
    });
  }
}

/** A sleeper may be waited for a day, and then ridden for longer than that. */
function reachesFor({ isSoonOnly, services }: Routing): number[] {
  const [soon, nextDay] = REACHES;
  if (isSoonOnly) return [soon];
  const longest = Math.max(...services.map(({ network }) => network.longestTripSeconds));
  return longest > 2 * soon ? [...REACHES, nextDay + longest] : REACHES;
}

/** Changes when a feed or the closures do. What a complete feed leaves out also changes each minute. */
function keyOf({ feeds, notices }: Service, span: TimeSpan, now: number): string {
  const minute = feeds.some(({ trips }) => trips.isComplete) ? Math.floor(now / MINUTE) : "";
  const closures = notices.length > 0 ? closuresDuring(notices, span, now).signature : "";
  return `${minute} ${feeds.map(({ trips }) => idOf(trips))} ${closures}`;
}
