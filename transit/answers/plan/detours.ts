import { type Warning, warning } from "../../../domain/warning.ts";
import { HOUR } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import type { Notice } from "../../realtime/notices.ts";
import { isMissing } from "../../routing/available-trips.ts";
import { type Journey, rideCount } from "../../routing/journey.ts";
import type { Line } from "../../timetable/network.ts";
import { quoted, shuttleNews } from "../live/relevant-notices.ts";
import { vehicleWords } from "../vehicle-words.ts";
import { conditionsOf, noticesOf, plannedService, serviceOf } from "./conditions.ts";
import type { Planner } from "./planner.ts";

const MOST_QUOTED = 3;
const AROUND_SECONDS = 3 * HOUR;

/** What stands in the way of the journey that the timetable alone would give. */
export interface Obstacles {
  usual: Journey;
  notices: Notice[];
  /** Lines that it rides, and that are absent from their complete feed. */
  missing: Line[];
}

/** Undefined when nothing does. `found` is the best journey as things are, if there is one. */
export async function obstaclesTo(
  planner: Planner,
  found: Journey | undefined,
): Promise<Obstacles | undefined> {
  const { conditions, router, request, routing: { now, time, arriveBy } } = planner;
  const span = {
    from: time - (arriveBy ? AROUND_SECONDS : 0),
    to: time + (arriveBy ? 0 : AROUND_SECONDS),
  };
  const isAllOpen = conditions.map(serviceOf).every((service) =>
    closuresDuring(service.notices, span, now).signature === "" &&
    !service.network.lines.some((line) => isMissing(line, service, now))
  );
  if (found && isAllOpen) return undefined;
  const asPlanned = planner.with({ services: conditions.map(plannedService) });
  const usual = request.via || !found
    ? await asPlanned.best()
    : await router.quickest({ ...asPlanned.routing, isSoonOnly: true, latest: found.arrival });
  if (!usual || found && !isWorse(found, usual, arriveBy)) return undefined;

  const notices = usual.legs.flatMap(({ trip, boarded, left, departure, arrival }) => {
    const known = noticesOf(conditionsOf(conditions, trip.stopPattern.line));
    return closuresDuring(known, { from: departure, to: arrival }, now).blocking(
      trip,
      boarded,
      left,
    );
  });
  const missing = unique(usual.legs.map(({ trip }) => trip.stopPattern.line))
    .filter((line) => isMissing(line, serviceOf(conditionsOf(conditions, line)), now));
  return notices.length + missing.length > 0
    ? { usual, notices: unique(notices), missing }
    : undefined;
}

/** Why the usual way cannot be taken, in the agency's words where there are any. */
export function explainObstacles(
  { conditions }: Planner,
  { notices, missing }: Obstacles,
  hasDetour = false,
): Warning[] {
  const absent = missing.filter((line) => !notices.some(({ lines }) => lines.includes(line)));
  return [
    ...notices.slice(0, MOST_QUOTED).map((notice) => {
      const shuttle = shuttleNews(notice);
      const lead = hasDetour ? "A shuttle bus also runs" : "Only a shuttle bus goes that way";
      const buses = shuttle === undefined
        ? ""
        : ` ${lead}, and Headway has no times for it. ${shuttle}`;
      return warning(
        "service",
        `The usual way is closed by this notice: ${quoted(notice)}${buses}`,
        buses ? {} : { noticeId: notice.id },
      );
    }),
    ...absent.map((line) =>
      warning(
        "service",
        `The ${
          conditionsOf(conditions, line).context.directory.lines.spoken([line])
        } should be running, but the live ` +
          `feed has no such ${vehicleWords([line]).many}, so none are offered.`,
      )
    ),
  ];
}

function isWorse(found: Journey, usual: Journey, arriveBy: boolean): boolean {
  const takesLonger = arriveBy ? found.departure < usual.departure : found.arrival > usual.arrival;
  return takesLonger || rideCount(found) > rideCount(usual);
}
