import { formatDay, WEEKDAY_NAMES, weekdayOf } from "../../domain/calendar-day.ts";
import { roundToTenth, toMinutes } from "../../lib/statistics.ts";
import type { Directory } from "../../transit/places/directory.ts";
import { platformNamed } from "../../transit/realtime/find-trip.ts";
import { lineName, stationName } from "../history-context.ts";
import type { ServiceHistory } from "../schemas.ts";
import type { AddedUp } from "./add-up.ts";
import { ASKED, USUAL } from "./period.ts";
import type { Grouping, GroupKey } from "./totals.ts";

type Group = ServiceHistory["groups"][number];

/** A segment run by a smaller share of the busiest one's trips is a diversion, and comes last. */
const RARELY_RUN = 0.05;
const MONTH = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });

/** Those with anything recorded, in the order that they are shown. */
export function groupsOf(directory: Directory, { totals, anyLine }: AddedUp): Group[] {
  const { by, isByPlace, periods: [overall] } = totals;
  const endToEnd = by === "station" ? { endToEndMinutes: overall.service.endToEndMinutes } : {};
  const groups = [...totals.groups[ASKED]].map(([key, tally]): Group => ({
    ...NAMES[by](key, directory),
    ...tally.service,
    ...endToEnd,
    anyLineWaitMinutes: toMinutes(anyLine?.groups[ASKED].get(key)?.headways.actual.mean ?? null),
    recordedPct: (isByPlace ? overall : tally).recordedPct,
    usualMeanWaitMinutes: toMinutes(totals.usualWaitOf(key)),
    ...by === "segment" &&
      {
        runMinutes: tally.runMinutes,
        usualRunMinutes: totals.groups[USUAL].get(key)?.runMinutes ?? null,
      },
  })).filter(({ recordedPct }) => recordedPct > 0);
  if (!isByPlace) return groups;
  const busiest = groups.reduce((most, { trips }) => Math.max(most, trips), 0);
  const rank = ({ trips, meanWaitMinutes, runMinutes, usualRunMinutes }: Group): number => {
    if (by === "station") return meanWaitMinutes ?? 1e9;
    return roundToTenth(runMinutes! - (usualRunMinutes ?? runMinutes!)) -
      (trips < RARELY_RUN * busiest ? 1e6 : 0);
  };
  return groups.filter(({ trips, closedPct }) => trips > 0 || closedPct)
    .sort((a, b) => rank(b) - rank(a) || (a.key < b.key ? -1 : 1));
}

const NAMES: Record<
  Grouping,
  (key: GroupKey, directory: Directory) => Pick<Group, "key" | "name">
> = {
  line: (id, directory) => ({
    key: directory.network.shownId(`${id}`),
    name: lineName(directory, `${id}`),
  }),
  hour: (hour) => ({ key: clockOf(+hour), name: `${clockOf(+hour)} to ${clockOf(+hour + 1)}` }),
  day: (day) => ({ key: formatDay(+day), name: WEEKDAY_NAMES[weekdayOf(+day)] }),
  week: (monday) => ({ key: formatDay(+monday), name: `Week of ${formatDay(+monday)}` }),
  month: (month) => ({ key: `${month}`, name: MONTH.format(new Date(`${month}-01`)) }),
  station: (id, directory) => ({
    key: directory.network.shownId(`${id}`),
    name: stationName(directory, `${id}`),
  }),
  segment(ends, { network }) {
    const ids = `${ends}`.split("\n");
    return {
      key: ids.map((id) => network.shownId(id)).join(">"),
      name: ids.map((id) => platformNamed(id, network)?.station.name ?? id).join(" to "),
    };
  },
};

function clockOf(hour: number): string {
  return `${String(hour).padStart(2, "0")}:00`;
}
