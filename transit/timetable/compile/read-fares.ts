import type { FaresV1, FaresV2, FareTables, FareV1, LegRule, Money } from "../fares/tables.ts";
import type { Service } from "../format.ts";
import { readTime } from "../service-time.ts";
import type { GtfsArchive, Row } from "./archive.ts";
import { GtfsFault } from "./gtfs-fault.ts";
import type { GtfsStop } from "./read-stops.ts";

const CONCESSION =
  /senior|child|youth|student|reduced|disab|concession|discount|medicare|junior|kid/i;
const ADULT = /adult|regular|full|general|standard/i;

/** As JSON. Undefined for a feed with no fares. A fault in them costs the fares, and not the timetable. */
export async function readFares(
  archive: GtfsArchive,
  stops: readonly GtfsStop[],
  services: ReadonlyMap<string, Service>,
  routeIdOf: (id: string) => string,
): Promise<Uint8Array | undefined> {
  const unlessFaulty = (thrown: unknown): undefined => {
    if (!(thrown instanceof GtfsFault)) throw thrown;
  };
  const tables: FareTables = {
    v1: await readV1(archive, stops, routeIdOf).catch(unlessFaulty),
    v2: await readV2(archive, services, routeIdOf).catch(unlessFaulty),
  };
  return tables.v1 || tables.v2 ? new TextEncoder().encode(JSON.stringify(tables)) : undefined;
}

async function rowsOf<T>(
  archive: GtfsArchive,
  file: string,
  read: (row: Row) => T | undefined,
): Promise<T[]> {
  const rows: T[] = [];
  await archive.eachRow(file, [], (row) => {
    const value = read(row);
    if (value !== undefined) rows.push(value);
  });
  return rows;
}

function moneyOf(amount: string, currency: string): Money | undefined {
  const isSound = amount !== "" && Number.isFinite(+amount) && /^[a-z]{3}$/i.test(currency);
  return isSound ? { amount: +amount, currency: currency.toUpperCase() } : undefined;
}

const limitOf = (cell: string): number | null => cell !== "" && +cell >= 0 ? +cell : null;

async function readV1(
  archive: GtfsArchive,
  stops: readonly GtfsStop[],
  routeIdOf: (id: string) => string,
): Promise<FaresV1 | undefined> {
  const fares = new Map(
    await rowsOf(archive, "fare_attributes.txt", (row): [string, FareV1] | undefined => {
      const money = moneyOf(row("price"), row("currency_type"));
      // Version 1 has no kinds of rider, so feeds put them in the id.
      if (!money || money.amount < 0 || CONCESSION.test(row("fare_id"))) return undefined;
      return [row("fare_id"), {
        ...money,
        agencyId: row("agency_id"),
        transfers: limitOf(row("transfers")),
        seconds: limitOf(row("transfer_duration")),
        rules: [],
      }];
    }),
  );
  if (fares.size === 0) return undefined;
  await archive.eachRow("fare_rules.txt", [], (row) => {
    fares.get(row("fare_id"))?.rules.push([
      routeIdOf(row("route_id")),
      row("origin_id"),
      row("destination_id"),
      row("contains_id"),
    ]);
  });
  return {
    fares: [...fares.values()],
    zones: stops.filter(({ zoneId }) => zoneId).map(({ id, zoneId }) => [id, zoneId]),
  };
}

async function readV2(
  archive: GtfsArchive,
  services: ReadonlyMap<string, Service>,
  routeIdOf: (id: string) => string,
): Promise<FaresV2 | undefined> {
  const products = await readAdultProducts(archive);
  let hasPriorities = false;
  const legRules = await rowsOf(archive, "fare_leg_rules.txt", (row): LegRule | undefined => {
    const money = products.get(row("fare_product_id"));
    hasPriorities ||= row("rule_priority") !== "";
    if (!money || row("transfer_only") === "1") return undefined;
    return {
      ...money,
      group: row("leg_group_id"),
      network: row("network_id"),
      fromArea: row("from_area_id"),
      toArea: row("to_area_id"),
      fromTimeframe: row("from_timeframe_group_id"),
      toTimeframe: row("to_timeframe_group_id"),
      priority: Number(row("rule_priority")) || 0,
    };
  });
  if (legRules.length === 0) return undefined;
  const networkOf = (row: Row): [string, string] | undefined =>
    row("network_id") ? [routeIdOf(row("route_id")), row("network_id")] : undefined;
  return {
    legRules,
    hasPriorities,
    transferRules: await rowsOf(archive, "fare_transfer_rules.txt", (row) => {
      const amount = row("fare_product_id") ? products.get(row("fare_product_id"))?.amount : 0;
      return amount === undefined ? undefined : {
        fromGroup: row("from_leg_group_id"),
        toGroup: row("to_leg_group_id"),
        count: limitOf(row("transfer_count")),
        seconds: limitOf(row("duration_limit")),
        limitType: Number(row("duration_limit_type")) || 0,
        type: Number(row("fare_transfer_type")) || 0,
        amount,
      };
    }),
    joinRules: await rowsOf(archive, "fare_leg_join_rules.txt", (row) => ({
      fromNetwork: row("from_network_id"),
      toNetwork: row("to_network_id"),
      fromStop: row("from_stop_id"),
      toStop: row("to_stop_id"),
    })),
    timeframes: await rowsOf(archive, "timeframes.txt", (row) => {
      const service = services.get(row("service_id"));
      return service && {
        group: row("timeframe_group_id"),
        from: readTime(row("start_time") || "00:00:00"),
        until: readTime(row("end_time") || "24:00:00"),
        service,
      };
    }),
    areas: await rowsOf(
      archive,
      "stop_areas.txt",
      (row): [string, string] => [row("stop_id"), row("area_id")],
    ),
    networks: [
      ...await rowsOf(archive, "routes.txt", networkOf),
      ...await rowsOf(archive, "route_networks.txt", networkOf),
    ],
  };
}

/** By id. Where the price depends on how it is paid, the lowest. */
async function readAdultProducts(archive: GtfsArchive): Promise<Map<string, Money>> {
  const defaults = await rowsOf(
    archive,
    "rider_categories.txt",
    (row) => row("is_default_fare_category") === "1" ? row("rider_category_id") : undefined,
  );
  const isAdult = (category: string): boolean =>
    category === "" || (defaults.length > 0 ? defaults.includes(category) : ADULT.test(category));
  const products = new Map<string, Money>();
  await archive.eachRow("fare_products.txt", [], (row) => {
    const money = moneyOf(row("amount"), row("currency"));
    const known = products.get(row("fare_product_id"))?.amount ?? Infinity;
    if (money && isAdult(row("rider_category_id")) && money.amount < known) {
      products.set(row("fare_product_id"), money);
    }
  });
  return products;
}
