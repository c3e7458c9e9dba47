import { z } from "zod";
import { MINUTE } from "../../../lib/clock.ts";
import type { Directory } from "../../places/directory.ts";
import { decodeRows, looseText } from "../../feeds/json-rows.ts";
import type { Arrival, PlatformSigns } from "../../realtime/arrivals.ts";
import { directionBetween, type Station } from "../../timetable/network.ts";

const LAST_TRAIN = /^last ?train$/i;
const NO_PASSENGERS = /no passenger|^ssenger$/i;
const STATUSES = new Map<string, Arrival["status"]>([
  ["ARR", "ARRIVING"],
  ["BRD", "BOARDING"],
  ["DLY", "DELAYED"],
]);

const rowSchema = z.object({
  LocationCode: z.string(),
  Line: looseText,
  Car: looseText,
  Destination: looseText,
  DestinationCode: looseText,
  DestinationName: looseText,
  Group: looseText,
  Min: z.coerce.string().catch(""),
});

type SignRow = z.infer<typeof rowSchema>;

/** WMATA's platform signs, by station code: the next three trains on each track. */
export interface SignFeed {
  byCode: ReadonlyMap<string, SignRow[]>;
  skipped: number;
}

export function decodePredictions(body: Uint8Array): SignFeed {
  const { rows, skipped } = decodeRows(body, "Trains", rowSchema);
  const forRiders = rows.filter((row) =>
    row.Line !== "No" && !NO_PASSENGERS.test(row.DestinationName) &&
    !NO_PASSENGERS.test(row.Destination)
  );
  return { byCode: Map.groupBy(forRiders, (row) => row.LocationCode), skipped };
}

/** The signs give waits, not times, so they are read against the moment they were fetched. */
export function placeSigns(
  { byCode: signs }: SignFeed,
  directory: Directory,
  now: number,
  age: number,
): PlatformSigns {
  return {
    isEmpty: signs.size === 0,
    at(station) {
      const arrivals = (signs.get(station.id) ?? []).flatMap((row) =>
        toArrival(row, station, directory, now, age) ?? []
      );
      return arrivals.filter(({ arrival, row }, index) =>
        !arrivals.some((other, at) => at !== index && repeats({ arrival, row }, other, at < index))
      ).map(({ arrival }) => arrival);
    },
    unidentifiedAt: ({ id }) =>
      signs.get(id)?.filter((row) => !directory.network.linesById.has(row.Line)).length ?? 0,
  };
}

interface ReadSign {
  row: SignRow;
  arrival: Arrival;
}

function toArrival(
  row: SignRow,
  station: Station,
  directory: Directory,
  now: number,
  age: number,
): ReadSign | undefined {
  const line = directory.network.linesById.get(row.Line);
  const sign = row.DestinationName || row.Destination;
  const isLast = LAST_TRAIN.test(sign);
  const destination = directory.network.stationsById.get(row.DestinationCode) ??
    (isLast || !sign ? undefined : directory.named(sign));
  if (!line || destination?.complex === station.complex) return undefined;

  const status = STATUSES.get(row.Min);
  const stated = statedMinutes(row.Min, status);
  const time = stated === undefined ? null : now - age + stated * MINUTE;
  const arrival: Arrival = {
    line,
    station,
    stopId: station.id,
    direction: destination && directionBetween(line, station, destination),
    time,
    // A wait is rounded, so the train may be there for most of the following minute.
    departure: time === null ? undefined : time + MINUTE / 2,
    minutes: stated === undefined ? undefined : Math.max(0, stated - Math.floor(age / MINUTE)),
    destination,
    destinationName: destination?.name ?? (isLast ? "Last train" : sign || "Unknown"),
    tracked: stated !== undefined || status !== undefined,
    status,
    cars: /^[1-9]\d?$/.test(row.Car) ? row.Car : null,
    track: null,
    isSignedLast: isLast,
  };
  return { row, arrival };
}

function statedMinutes(text: string, status: Arrival["status"]): number | undefined {
  if (/^\d+$/.test(text)) return Number(text);
  return status === "ARRIVING" || status === "BOARDING" ? 0 : undefined;
}

/** A terminal lists one train on both tracks, and a last train can have a twin with its destination. */
function repeats(one: ReadSign, other: ReadSign, otherIsEarlier: boolean): boolean {
  if (
    one.row.Line !== other.row.Line || one.row.Min !== other.row.Min || one.arrival.time === null
  ) return false;
  if (!one.arrival.destination) {
    return other.arrival.destination !== undefined && one.row.Group === other.row.Group;
  }
  return otherIsEarlier && one.arrival.destination === other.arrival.destination;
}
