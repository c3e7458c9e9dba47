import local from "../../../data/agencies/mta-subway.json" with { type: "json" };
import { HOUR } from "../../../lib/clock.ts";
import type { LineKnowledge } from "../../places/line-directory.ts";

export interface TripFeed {
  path: string;
  lineIds: string[];
  /** How far ahead it lists trains that have not started. */
  listsAheadSeconds: number;
  /** These feeds' lines share tracks, and are often rerouted through each other's stations. */
  sharesTracks?: true;
}

const HALF_HOUR = HOUR / 2;
const TIMETABLE_LINE_IDS = new Map(Object.entries(local.timetableLineIds));

export const TRIP_FEEDS: readonly TripFeed[] = [
  {
    path: "gtfs",
    lineIds: ["1", "2", "3", "4", "5", "6", "6X", "7", "7X", "GS"],
    listsAheadSeconds: HALF_HOUR,
  },
  { path: "gtfs-ace", lineIds: ["A", "C", "E", "H"], listsAheadSeconds: HOUR, sharesTracks: true },
  {
    path: "gtfs-bdfm",
    lineIds: ["B", "D", "F", "FX", "M", "FS"],
    listsAheadSeconds: HOUR,
    sharesTracks: true,
  },
  { path: "gtfs-g", lineIds: ["G"], listsAheadSeconds: HOUR },
  { path: "gtfs-jz", lineIds: ["J", "Z"], listsAheadSeconds: HOUR },
  { path: "gtfs-l", lineIds: ["L"], listsAheadSeconds: HALF_HOUR },
  { path: "gtfs-nqrw", lineIds: ["N", "Q", "R", "W"], listsAheadSeconds: HOUR, sharesTracks: true },
  { path: "gtfs-si", lineIds: ["SI"], listsAheadSeconds: HOUR },
];

/** Express runs that the live feeds name but the timetable does not. */
export function timetableLineId(routeId: string): string {
  return TIMETABLE_LINE_IDS.get(routeId) ?? routeId;
}

export const subwayLines: LineKnowledge = {
  baseLines: local.baseLines,
  lineAliases: local.lineAliases,
  lineQualifiers: local.lineQualifiers,
};
