import { unique } from "../../lib/collections.ts";
import type { Station } from "../timetable/network.ts";
import type { EndWalk, Journey } from "./journey.ts";
import { MOST_JOURNEYS, type Router, type Routing } from "./router.ts";
import { neighboursOf } from "./transfers.ts";

/** Free transfers that an agency lists from some stations to others, along the street. */
export function listedWalksFrom(stations: readonly Station[]): (EndWalk & { end: Station })[] {
  return stations.flatMap((end) =>
    end.walks.map(({ to, seconds }) => ({ station: to, seconds, end }))
  )
    .filter(({ station }) => !stations.includes(station));
}

export function listedWalksInto(stations: readonly Station[]): EndWalk[] {
  return unique(stations.flatMap((end) => neighboursOf(end, []))).sort((a, b) => a.index - b.index)
    .filter((station) => !stations.includes(station)).flatMap((
      station,
    ) =>
      station.walks.filter(({ to }) => stations.includes(to)).map(({ to, seconds }) => ({
        station,
        seconds,
        end: to,
      }))
    );
}

/**
 * Between the stations of an agency whose own transfers are complete, riders get on and off where
 * they said, unless no vehicle allows it but by riding away and back.
 */
export async function journeysBetweenStations(
  router: Router,
  routing: Routing,
): Promise<Journey[]> {
  const from = routing.access.map(({ station }) => station);
  const to = routing.egress.map(({ station }) => station);
  const isDirect = ({ legs }: Journey): boolean =>
    legs.every((leg, index) =>
      !from.includes(leg.to.station) && !to.includes(leg.from.station) &&
      (index === 0 || !from.includes(leg.from.station))
    );
  const riding = await router.journeys(routing);
  const walksOut = listedWalksFrom(from);
  const across = walksOut.find(({ station }) => to.includes(station));
  if (!across && riding.length > 0 && riding.every(isDirect)) return riding;

  const access = [...routing.access, ...walksOut];
  const egress = [...routing.egress, ...listedWalksInto(to)];
  const options = (await router.journeys({ ...routing, access, egress })).filter(isDirect);
  if (across) return orOnFoot(options, across.seconds, routing, across);
  // A platform that is step-free one way only can make doubling back the one way there is.
  return options.length > 0 ? options : riding;
}

/** The journeys that beat walking all the way, then the walk. */
export function orOnFoot(
  journeys: Journey[],
  seconds: number,
  { arriveBy, time }: Routing,
  access?: EndWalk,
): Journey[] {
  const departure = arriveBy ? time - seconds : time;
  const arrival = departure + seconds;
  const quicker = journeys.filter((journey) =>
    arriveBy ? journey.departure > departure : journey.arrival < arrival
  );
  return [...quicker.slice(0, MOST_JOURNEYS - 1), {
    access,
    legs: [],
    egress: undefined,
    departure,
    arrival,
  }];
}
