import type { Access } from "../city.ts";
import type { UnitOutage } from "../outages.ts";
import type { Direction, Line, Station } from "../timetable/network.ts";
import { listedSide, type StationList } from "./station-list.ts";

export function nycAccess(list: StationList): Access {
  /** Which side an elevator serves is only in its prose; in doubt, it is both. */
  const cutsOff = (
    { stations, serves }: UnitOutage,
    station: Station,
    side: Direction,
  ): boolean => {
    if (!serves || !stations.includes(station)) return false;
    const isNamed = (one: Line): boolean =>
      serves.lineNames.includes(one.shortName.replace(/X$/, ""));
    const hasNamedLine = ({ calls }: Station): boolean =>
      calls.some(({ pattern }) => isNamed(pattern.line));
    // The equipment list gives a unit its whole complex; its lines tell which record it is in.
    if (stations.some(hasNamedLine) && !hasNamedLine(station)) return false;
    const text = serves.text.toLowerCase();
    const named = list.get(station.id)!.labels.map((label) => {
      const word = label.toLowerCase().replace(/^the /, "");
      return word !== "" && text.includes(/(town|bound)$/.test(word) ? word : `${word}-bound`);
    });
    return named[side] || !named[1 - side] || /\bboth\b/.test(text);
  };
  return {
    isBuiltStepFree: ({ id }) => list.get(id)?.stepFree.includes(true) ?? null,
    platform(station, line, direction, outages) {
      const listed = list.get(station.id);
      if (!listed || direction === undefined) return "no";
      const side = listedSide(line.id, station.id, direction);
      if (!listed.stepFree[side] || listed.localOnly && !/local/i.test(line.longName)) return "no";
      return outages.some((outage) => cutsOff(outage, station, side)) ? "no" : "yes";
    },
  };
}
