import { perValue } from "../../lib/memo.ts";
import type { Entrance } from "../timetable/format.ts";
import type { Station } from "../timetable/network.ts";
import type { Notice } from "./notices.ts";
import type { Period } from "./periods.ts";

export type UnitType = "ELEVATOR" | "ESCALATOR";

/** An elevator or escalator that is out of service, or will be. */
export interface UnitOutage {
  id: string;
  unitName: string;
  unitType: UnitType;
  /** The station as the agency gives it, which need not be one of the network's. */
  stationCode: string;
  stationName: string;
  location: string;
  symptom: string;
  /** Empty when the unit could not be placed. */
  stations: Station[];
  /** One listed as under way has no end: it lasts until the agency drops it, whatever the estimate. */
  period: Period;
  outSince: number;
  updatedAt: number;
  estimatedEnd: number | null;
  /** Whether the estimate names a day, and no time on it. */
  isEstimateADate: boolean;
  /** The entrance that it serves, where that is known. */
  entrance?: Entrance;
  /** Set when it is the step-free way to some trains: those of these lines, or of all with none. */
  serves?: { lineNames: string[]; text: string };
}

export function isAt({ stations }: UnitOutage, station: Station): boolean {
  return stations.some(({ complex }) => complex === station.complex);
}

/** For an agency that tells of its elevators only in notices. */
export const outagesInNotices = perValue((notices: readonly Notice[]): UnitOutage[] =>
  notices.flatMap(({ id, barriers = [], periods, headline, updatedAt }) =>
    barriers.filter(({ isShut, entrance }) => !isShut || entrance?.stepFree)
      .flatMap(({ station, entrance }) =>
        periods.map((period): UnitOutage => ({
          id,
          unitName: entrance?.name ?? "Elevator",
          unitType: "ELEVATOR",
          stationCode: station.id,
          stationName: station.name,
          location: entrance?.name ?? station.name,
          symptom: headline,
          stations: [station],
          entrance,
          period,
          outSince: period.start ?? updatedAt,
          updatedAt,
          estimatedEnd: period.end,
          isEstimateADate: false,
          serves: { lineNames: [], text: headline },
        }))
      )
  )
);
