import local from "../../../data/agencies/mta-subway.json" with { type: "json" };
import { CsvReader } from "../../../lib/csv.ts";
import type { Signage } from "../../city/signage.ts";
import type { Directory } from "../../places/directory.ts";
import type { Direction } from "../../timetable/network.ts";

/** What the MTA's station list adds to the timetable; pairs are north, then south. */
export interface ListedStation {
  labels: [string, string];
  stepFree: [boolean, boolean];
  /** Only the local platform is step-free. */
  localOnly: boolean;
}

export type StationList = ReadonlyMap<string, ListedStation>;

/** The labels here follow the J, and the M's platform ids run the other way. */
const M_REVERSED = /^M(1[1-4]|16|1[89]|2[01])$/;
/** The labels here follow the A and C, whose "Queens" side takes the G to Church Av. */
const G_MISLABELLED = "A42";

export function decodeStationList(body: Uint8Array): StationList {
  const [header, ...rows] = new CsvReader().read(new TextDecoder().decode(body), true);
  // The state's portal serves the same table with snake_case headers.
  const names = header.map((name) => name.toLowerCase().replace(/[^a-z]/g, ""));
  const column = (name: string): (row: string[]) => string => {
    const index = names.indexOf(name);
    return (row) => row[index]?.trim() ?? "";
  };
  const [id, ada, notes] = ["gtfsstopid", "ada", "adanotes"].map(column);
  const [north, south] = ["northdirectionlabel", "southdirectionlabel"].map(column);
  const sides = ["adanorthbound", "adasouthbound"].map(column);
  const stations = new Map(
    rows.filter((row) => id(row) && ada(row)).map((row): [string, ListedStation] => {
      const [northFree, southFree] = sides.map((side) =>
        ada(row) === "1" || ada(row) === "2" && side(row) === "1"
      );
      return [id(row), {
        labels: [north(row), south(row)],
        stepFree: [northFree, southFree],
        localOnly: /local only/i.test(notes(row)),
      }];
    }),
  );
  if (stations.size === 0) throw new Error("no stations");
  return stations;
}

/** The side of the station list that a train's platform is on. */
export function listedSide(lineId: string, stationId: string, direction: Direction): Direction {
  if (lineId !== "M" || !M_REVERSED.test(stationId)) return direction;
  return direction === 0 ? 1 : 0;
}

export function subwaySignage(list: StationList | undefined, directory: Directory): Signage {
  const { words, areas, exceptLines } = local.directionWords;
  return ({ line, station, direction, destination }) => {
    if (direction === undefined) return { direction: null, label: null };
    const listed = list?.get(station.id)?.labels[listedSide(line.id, station.id, direction)];
    const misleads = listed === "Last Stop" || line.id === "G" && station.id === G_MISLABELLED;
    return {
      direction: direction === 0 ? "NORTH" : "SOUTH",
      label: (misleads ? destination?.name : listed) || null,
      localWord: areas.includes(directory.areaOf(station)) && !exceptLines.includes(line.id)
        ? words[direction]
        : undefined,
    };
  };
}
