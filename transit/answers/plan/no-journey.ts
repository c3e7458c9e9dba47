import { notFound } from "../../../domain/errors.ts";
import {
  either,
  forModel,
  say,
  sentences,
  timeWords,
  type Words,
} from "../../../domain/message.ts";
import type { Result } from "../../../domain/result.ts";
import { counted } from "../../../lib/wording.ts";
import { rideCount } from "../../routing/journey.ts";
import { nextDeparture } from "../../timetable/dated-trips.ts";
import { ownerOf } from "../agencies/load-agencies.ts";
import { onDemandNotes } from "../live/ride-caveats.ts";
import { vehicleWords } from "../vehicle-words.ts";
import { serviceOf } from "./conditions.ts";
import { explainObstacles, obstaclesTo } from "./detours.ts";
import type { End } from "./ends.ts";
import type { Planner } from "./planner.ts";
import type { JourneyRequest } from "./request.ts";
import type { StepFreeRules } from "./step-free.ts";

const ANY_NUMBER_OF_RIDES = 12;

/** Finds what stands in the way by lifting one condition at a time, and says what can be done. */
export async function explainNoJourney(
  planner: Planner,
  rules: StepFreeRules | undefined,
): Promise<Result<never>> {
  const { request, routing, conditions } = planner;
  const { from, to, time, arriveBy, contexts } = request;
  const [{ provenance: { zone }, now }] = contexts;
  const none = `No trip from ${from.name} to ${to.name}`;

  const withMoreTransfers = (await planner.find({ maxRides: ANY_NUMBER_OF_RIDES })).at(-1);
  if (withMoreTransfers) {
    return notFound(
      sentences(
        `${none} can be made with ${counted(routing.maxRides - 1, "change")}.`,
        say`${either("With maxTransfers", "Allowing")} ${
          rideCount(withMoreTransfers) - 1
        }, the next leaves at ${timeWords(zone, withMoreTransfers.departure)}.`,
      ),
    );
  }
  const obstacles = await obstaclesTo(planner, undefined);
  if (obstacles) {
    return notFound(sentences(`${none} can be made.`, ...explainObstacles(planner, obstacles)));
  }
  const leavingNow = arriveBy && !request.isPast
    ? await planner.best({ arriveBy: false, time: now })
    : undefined;
  if (leavingNow) {
    return notFound(
      sentences(
        say`${none} that is still to leave arrives by ${timeWords(zone, time)}.`,
        say`The next leaves at ${timeWords(zone, leavingNow.departure)} and arrives at ${
          timeWords(zone, leavingNow.arrival)
        }.`,
      ),
    );
  }
  if (rules && await planner.best({ mayUse: undefined, mayTransfer: undefined })) {
    const named = [from, to].flatMap(({ found }) => found.map(({ station }) => station));
    return notFound(say`${none} is step-free all the way. ${rules.explainPartial(named)}`);
  }
  if (routing.mayRide && await planner.best({ mayRide: undefined })) {
    return notFound(
      `${none} keeps to the modes asked for and off the lines to avoid. There is one without that limit.`,
    );
  }
  const withoutFeeds = conditions.map((one) => serviceOf({ ...one, feeds: [] }));
  const scheduled = routing.services.some(({ feeds }) => feeds.length > 0) &&
    await planner.best({ services: withoutFeeds });
  if (scheduled) {
    const { many } = vehicleWords(scheduled.legs.map(({ trip }) => trip.stopPattern.line));
    return notFound(
      sentences(
        `The ${many} now running make no trip from ${from.name} to ${to.name}: a line or station that it needs is ` +
          "cancelled, or missing from the live feed.",
        forModel("Check get_incidents."),
        say`By the timetable, the next would leave at ${timeWords(zone, scheduled.departure)}.`,
      ),
    );
  }
  const onDemand = [
    ...onDemandAt(request, from, "pickupBy"),
    ...onDemandAt(request, to, "dropOffBy"),
  ];
  if (onDemand.length > 0) return notFound([`${none} has set times.`, ...onDemand].join(" "));
  const through = request.via ? ` by way of ${request.via[0].name}` : "";
  return notFound(
    say`The timetable has no trip from ${from.name} to ${to.name}${through} within a day of ${
      timeWords(zone, time)
    }.${nextFromOrigin(planner)}`,
  );
}

function onDemandAt(
  { contexts }: JourneyRequest,
  { stations }: End,
  use: "pickupBy" | "dropOffBy",
): string[] {
  return stations.flatMap((station) =>
    onDemandNotes(ownerOf(contexts, station).directory, [station], use)
  );
}

function nextFromOrigin({ request: { from, contexts, time } }: Planner): Words {
  const station = from.stations.at(0);
  if (!station) return "";
  const { directory, provenance } = ownerOf(contexts, station);
  const lines = directory.linesCallingAt(station.complex);
  const next = nextDeparture(station.network, station.complex, lines, time);
  const { one } = vehicleWords(lines);
  return next
    ? say` The next ${one} of any line leaves ${station.name} at ${
      timeWords(provenance.zone, next.time)
    }.`
    : ` No ${one} leaves ${station.name} in the following week.`;
}
