import {
  type Column,
  joined,
  packColumns,
  textColumns,
  type Texts,
  textsIn,
  unpackColumns,
} from "../../lib/column-file.ts";
import type {
  CompiledNetwork,
  CompiledPattern,
  CompiledPlatform,
  CompiledStation,
  Trips,
} from "./format.ts";

/** Format 2: a column file. Trips and their times are used where they lie in it. */
export type PackedNetwork = Uint8Array<ArrayBuffer>;

const FORMAT = 2;
const FORBIDDEN = -1;
const TRIP_NUMBERS = ["start", "timing", "service", "headsign", "block", "headway"] as const;
const TRIP_TEXTS = ["id", "shortName"] as const;

type Bulk = "stations" | "platforms" | "transfers" | "patterns" | "fares";

interface PatternHeader
  extends Omit<CompiledPattern, "platforms" | "sequences" | "times" | "trips"> {
  /** How many calls, sequences, times and trips it has in their columns. */
  lengths: [number, number, number, number];
  has: (keyof Trips)[];
}

interface Header extends Omit<CompiledNetwork, Bulk> {
  format: number;
  /** By index, the fields that few records have. */
  stations: Record<number, Partial<CompiledStation>>;
  platforms: Record<number, Partial<CompiledPlatform>>;
  patterns: PatternHeader[];
}

export function packNetwork(
  { stations, platforms, transfers, patterns, fares, ...rest }: CompiledNetwork,
): PackedNetwork {
  const header: Header = {
    ...rest,
    format: FORMAT,
    stations: otherFields(stations, ["id", "name", "lat", "lon", "complex", "signCode"]),
    platforms: otherFields(platforms, ["id", "station"]),
    patterns: patterns.map(({ platforms, sequences, times, trips, ...others }) => ({
      ...others,
      lengths: [platforms.length, sequences?.length ?? 0, times.length, trips.start.length],
      has: [...TRIP_NUMBERS, ...TRIP_TEXTS].filter((name) => trips[name]),
    })),
  };
  const columns: Record<string, ArrayLike<number>> = {
    ...textColumns("station id", stations.map(({ id }) => id)),
    ...textColumns("station name", stations.map(({ name }) => name)),
    ...textColumns("station code", stations.map(({ signCode }) => signCode ?? "")),
    ...textColumns("platform id", platforms.map(({ id }) => id)),
    lat: stations.map(({ lat }) => lat),
    lon: stations.map(({ lon }) => lon),
    complex: stations.map(({ complex }) => complex),
    station: platforms.map(({ station }) => station),
    from: transfers.map(({ from }) => from),
    to: transfers.map(({ to }) => to),
    seconds: transfers.map(({ seconds }) => seconds ?? FORBIDDEN),
    calls: joined(patterns.map(({ platforms }) => platforms)),
    sequences: joined(patterns.map(({ sequences }) => sequences ?? [])),
    times: joined(patterns.map(({ times }) => times)),
    fares: fares ?? new Uint8Array(),
  };
  for (const name of TRIP_NUMBERS) {
    columns[name] = joined(patterns.map(({ trips }) => trips[name] ?? []));
  }
  for (const name of TRIP_TEXTS) {
    const texts = patterns.flatMap(({ trips }) =>
      Array.from({ length: trips[name]?.length ?? 0 }, (_, trip) => trips[name]!.at(trip)!)
    );
    Object.assign(columns, textColumns(name, texts));
  }
  return packColumns(header, columns);
}

/** Throws when the bytes are not a whole network of this format. */
export function unpackNetwork(packed: Uint8Array): CompiledNetwork {
  const { about: { format, ...header }, columns } = unpackColumns<Header>(packed);
  if (format !== FORMAT) throw new Error(`unknown timetable format ${format}`);
  const { lat, lon, complex, station, from, to, seconds, fares } = columns;
  const [ids, names, codes, platformIds] = [
    "station id",
    "station name",
    "station code",
    "platform id",
  ]
    .map((name) => textsIn(columns, name));
  return {
    ...header,
    stations: Array.from({ length: ids.length }, (_, at) => ({
      id: ids.at(at)!,
      name: names.at(at)!,
      lat: lat[at],
      lon: lon[at],
      complex: complex[at],
      signCode: codes.at(at) || undefined,
      ...header.stations[at],
    })),
    platforms: Array.from({ length: station.length }, (_, at) => ({
      id: platformIds.at(at)!,
      station: station[at],
      ...header.platforms[at],
    })),
    transfers: Array.from({ length: from.length }, (_, at) => ({
      from: from[at],
      to: to[at],
      seconds: seconds[at] === FORBIDDEN ? null : seconds[at],
    })),
    patterns: patternsIn(header.patterns, columns),
    fares: fares.length > 0 ? fares as Uint8Array : undefined,
  };
}

function patternsIn(headers: PatternHeader[], columns: Record<string, Column>): CompiledPattern[] {
  const texts = { id: textsIn(columns, "id"), shortName: textsIn(columns, "shortName") };
  const used: Record<string, number> = {};
  const advance = (name: string, length: number): number =>
    (used[name] = (used[name] ?? 0) + length) - length;
  const next = (name: string, length: number): Column =>
    columns[name].subarray(advance(name, length), used[name]);
  return headers.map(({ lengths: [calls, sequences, times, length], has, ...pattern }) => {
    const numbers = (name: typeof TRIP_NUMBERS[number]): Column | undefined =>
      has.includes(name) ? next(name, length) : undefined;
    const words = (name: typeof TRIP_TEXTS[number]): Texts | undefined => {
      if (!has.includes(name)) return undefined;
      const first = advance(name, length);
      return { length, at: (trip) => texts[name].at(first + trip) };
    };
    return {
      ...pattern,
      platforms: Array.from(next("calls", calls)),
      sequences: sequences > 0 ? next("sequences", sequences) : undefined,
      times: next("times", times),
      trips: {
        start: next("start", length),
        timing: next("timing", length),
        service: next("service", length),
        id: words("id"),
        headsign: numbers("headsign"),
        shortName: words("shortName"),
        block: numbers("block"),
        headway: numbers("headway"),
      },
    };
  });
}

function otherFields<T extends object>(
  records: T[],
  inColumns: (keyof T)[],
): Record<number, Partial<T>> {
  const others: Record<number, Partial<T>> = {};
  records.forEach((record, index) => {
    for (const key in record) {
      if (record[key] !== undefined && !inColumns.includes(key)) {
        (others[index] ??= {})[key] = record[key];
      }
    }
  });
  return others;
}
