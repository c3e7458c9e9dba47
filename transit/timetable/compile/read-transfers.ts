import { metersIfPlaced } from "../../../lib/geography.ts";
import type { CompiledStation, CompiledTransfer, TransferRule } from "../format.ts";
import { DEFAULT_TRANSFER_SECONDS } from "../network.ts";
import type { GtfsArchive } from "./archive.ts";

const KINDS = new Map<string, TransferRule["kind"]>([
  ["1", "timed"],
  ["3", "forbidden"],
  ["4", "stay_aboard"],
  ["5", "get_off"],
]);

export interface Transfers {
  /** Between whole stations, by "FROM TO". */
  transfers: Map<string, CompiledTransfer>;
  rules: TransferRule[];
}

/** `stationOf` gives the index of a station, from its own id or a platform's. */
export async function readTransfers(
  archive: GtfsArchive,
  stationOf: ReadonlyMap<string, number>,
  stations: readonly CompiledStation[],
): Promise<Transfers> {
  const transfers = new Map<string, CompiledTransfer>();
  const rules: TransferRule[] = [];
  await archive.eachRow("transfers.txt", [], (row) => {
    const stated = parseInt(row("min_transfer_time"));
    const rule: TransferRule = {
      fromStop: row("from_stop_id") || undefined,
      toStop: row("to_stop_id") || undefined,
      fromRoute: row("from_route_id") || undefined,
      toRoute: row("to_route_id") || undefined,
      fromTrip: row("from_trip_id") || undefined,
      toTrip: row("to_trip_id") || undefined,
      kind: KINDS.get(row("transfer_type")) ?? "usual",
      seconds: stated >= 0 ? stated : undefined,
    };
    if (rule.kind === "stay_aboard" || rule.kind === "get_off") {
      if (rule.fromTrip && rule.toTrip) rules.push(rule);
      return;
    }
    const from = stationOf.get(rule.fromStop ?? "");
    const to = stationOf.get(rule.toStop ?? "");
    if (from === undefined || to === undefined) return;
    const isForAllTrips = !(rule.fromRoute || rule.toRoute || rule.fromTrip || rule.toTrip);
    const isForStations = stations[from].id === rule.fromStop && stations[to].id === rule.toStop;
    if (!isForAllTrips || !isForStations || rule.kind === "timed") rules.push(rule);
    // A way between two stations' platforms is also a way between the stations.
    const joinsStations = isForStations || from !== to && rule.kind !== "forbidden";
    if (!isForAllTrips || !joinsStations) return;
    const seconds = secondsFor(rule, stations[from], stations[to]);
    const known = transfers.get(`${from} ${to}`);
    if (seconds !== undefined && (!known || (seconds ?? Infinity) > (known.seconds ?? Infinity))) {
      transfers.set(`${from} ${to}`, { from, to, seconds });
    }
  });
  return { transfers, rules };
}

/** Null forbids the change, and undefined leaves it to the usual times. */
function secondsFor(
  { kind, seconds }: TransferRule,
  from: CompiledStation,
  to: CompiledStation,
): number | null | undefined {
  if (kind === "forbidden") return null;
  if (seconds !== undefined) return seconds;
  const meters = Math.round(metersIfPlaced(from, to));
  if (kind === "timed") return meters;
  return from === to ? undefined : Math.max(DEFAULT_TRANSFER_SECONDS, meters);
}
