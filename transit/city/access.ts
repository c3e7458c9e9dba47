import type { UnitOutage } from "../realtime/outages.ts";
import type { Entrance } from "../timetable/format.ts";
import type { Direction, Line, Platform, Station } from "../timetable/network.ts";

/** `doubtful`: an elevator is out, and the agency does not say whether another stands in. */
export type StepFree = "yes" | "doubtful" | "no";

export interface Access {
  /** Whether any of the station's platforms is built step-free; null when unknown. */
  isBuiltStepFree(station: Station): boolean | null;
  /** Whether a rider can get between the street and these trains, given the outages. */
  platform(
    platform: Platform,
    line: Line,
    direction: Direction | undefined,
    outages: readonly UnitOutage[],
  ): StepFree;
  /** Whether the passage between two records of a complex is known to have steps. */
  hasSteps?(from: Station, to: Station): boolean;
}

/** All that `wheelchair_boarding` and the pathways say, less the ways in that are out. */
export const ACCESS_FROM_TIMETABLE: Access = {
  isBuiltStepFree(station) {
    const states = station.platforms.map(({ stepFree }) => stepFree ?? station.stepFree);
    return states.includes(true) || (states.includes(undefined) ? null : false);
  },
  platform({ stepFree, station }, _line, _direction, outages) {
    if (!(stepFree ?? station.stepFree)) return "no";
    const waysIn = station.entrances?.filter((entrance) => entrance.stepFree) ?? [];
    const isOut = (way: Entrance): boolean => outages.some(({ entrance }) => entrance === way);
    if (waysIn.length > 0 && waysIn.every(isOut)) return "no";
    return outages.some(({ entrance }) => !entrance) ? "doubtful" : "yes";
  },
};
