import { ambiguous, invalid, notFound, unavailable } from "../../../domain/errors.ts";
import { either, say, sentences } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import type { Reading } from "../../feeds/feed.ts";
import type { LiveTrip, LiveTrips } from "../../realtime/live-trips.ts";
import { nextCall } from "../../realtime/progress.ts";
import {
  instanceOfDatedTrip,
  instanceOfLiveTrip,
  type TripInstance,
} from "../../realtime/trip-instances.ts";
import { type DatedTrip, datedTripOn, isSameDatedTrip } from "../../timetable/dated-trips.ts";
import type { Line } from "../../timetable/network.ts";
import { shortNameKey, tripsWithShortName } from "../../timetable/trip-index.ts";
import { agencyCalled } from "../agencies/find-in-city.ts";
import {
  loadAgencies,
  type LoadedAgencies,
  withAgency,
  withAmendments,
} from "../agencies/load-agencies.ts";
import { GRACE_SECONDS } from "../live/arrival-boards.ts";
import { timedTrips } from "../live/timed-trips.ts";
import type { QuestionContext } from "../question-context.ts";
import { datedTripOfRef, lineOfRef, liveTripOfRef, readTripRef } from "./trip-ref.ts";

export const TRIP_STATUSES = ["not_started", "under_way", "cancelled", "ended", "unknown"] as const;

/** A vehicle that no feed lists may be running this late, and is not said to have ended. */
export function mayBeLateBy(feed: FollowedRun["feed"]): number {
  return feed?.ok ? 30 * MINUTE : 3 * HOUR;
}

/** One day's run, as its agency tells of it now. */
export interface FollowedRun {
  context: QuestionContext;
  line: Line;
  status: typeof TRIP_STATUSES[number];
  /** The feed's, or else the timetable's. Undefined when neither has it. */
  trip: TripInstance | undefined;
  /** All that the feed says of it, with the stops that it skips. */
  listing: LiveTrip | undefined;
  /** The feed that does, or should, list it. */
  feed: Result<Reading<LiveTrips>> | undefined;
}

export interface TripQuery {
  tripRef?: string;
  trainNumber?: string;
  agency?: string;
}

/** Picks a run from a feed's trips. */
type PickTrip = <Trip extends LiveTrip>(trips: readonly Trip[]) => Trip | undefined;

export async function findRun(
  inCity: QuestionContext,
  query: TripQuery,
): Promise<Result<FollowedRun>> {
  const [tripRef, number] = [query.tripRef?.trim(), query.trainNumber?.trim()];
  if (tripRef) return await runOfRef(inCity, tripRef, "tripRef");
  if (number) return await runOfNumber(inCity, number, query.agency?.trim());
  return invalid(
    either(
      "Give a tripRef, from get_station_predictions or plan_trip, or a trainNumber.",
      "Give the train's number, or choose it on a station's departures.",
    ),
  );
}

export async function runOfRef(
  inCity: QuestionContext,
  text: string,
  argument: string,
): Promise<Result<FollowedRun>> {
  const ref = readTripRef(inCity.city, text, argument);
  if (!ref.ok) return ref;
  const agency = inCity.city.agencies.find(({ code }) => code === ref.value.agency);
  const gone = notFound(
    say`That trip is in no timetable or feed now. Find it again ${
      either("with get_station_predictions", "on a station's departures")
    }.`,
  );
  if (!agency) return gone;
  const own = await withAgency(inCity, agency);
  if (!own.ok) return own;
  const context = withAmendments(own.value, inCity.now);
  const { network } = context.directory;
  const line = lineOfRef(network, ref.value);
  const datedTrip = line && datedTripOfRef(line, ref.value);
  const run = await follow(
    context,
    line,
    datedTrip,
    (trips) => liveTripOfRef(trips, ref.value, datedTrip),
  );
  if (!run) return gone;
  const isOld = run.status === "unknown" && !datedTrip &&
    ref.value.day < network.zone.dayOf(inCity.now - DAY / 2);
  return ok(isOld ? { ...run, status: "ended" } : run);
}

async function follow(
  context: QuestionContext,
  known: Line | undefined,
  datedTrip: DatedTrip | undefined,
  pick: PickTrip,
): Promise<FollowedRun | undefined> {
  const { agency, directory: { network }, now } = context;
  const feeds = await agency.liveTrips(context, known ? [known] : network.lines, true);
  for (const { reading: feed } of feeds) {
    const listing = feed.ok ? pick(feed.value.value.trips) : undefined;
    const live = feed.ok ? pick((await timedTrips(feed.value.value)).trips) : undefined;
    if (live) {
      const trip = instanceOfLiveTrip(live);
      const status = live.lastHeard === undefined ? statusByTimes(trip, now) : "unknown";
      return { context, line: live.line, status, trip, listing, feed };
    }
    // A trip that skips every stop runs for nobody.
    if (
      listing &&
      (listing.isCancelled ||
        listing.calls.length > 0 && listing.calls.every(({ isSkipped }) => isSkipped))
    ) {
      const trip = listing.datedTrip && instanceOfDatedTrip(listing.datedTrip);
      return { context, line: listing.line, status: "cancelled", trip, listing, feed };
    }
  }
  if (!known) return undefined;
  const feed = agency.listing.isLive
    ? feeds.find(({ lines }) => lines.includes(known))?.reading
    : undefined;
  const trip = datedTrip && instanceOfDatedTrip(datedTrip);
  return {
    context,
    line: known,
    status: trip ? statusUnlisted(trip, feed, now) : "unknown",
    trip,
    listing: undefined,
    feed,
  };
}

function statusByTimes(trip: TripInstance, now: number): FollowedRun["status"] {
  const { stopPattern: { platforms }, start, timing, live } = trip;
  if (nextCall(trip, now - GRACE_SECONDS) === platforms.length) return "ended";
  return (live ? !live.tracked : start + timing[1] >= now) ? "not_started" : "under_way";
}

/** Where there is a feed, only it can say that a vehicle is on its way. */
function statusUnlisted(
  trip: TripInstance,
  feed: FollowedRun["feed"],
  now: number,
): FollowedRun["status"] {
  const { start, timing } = trip;
  if (!feed) return statusByTimes(trip, now);
  const listsUntil = feed.ok && feed.value.value.isComplete
    ? now + feed.value.value.listsAheadSeconds
    : now;
  if (start + timing[1] >= listsUntil) return "not_started";

  return start + timing[timing.length - 1] + mayBeLateBy(feed) < now ? "ended" : "unknown";
}

async function runOfNumber(
  inCity: QuestionContext,
  text: string,
  agencyName: string | undefined,
): Promise<Result<FollowedRun>> {
  const contexts = await agenciesToAsk(inCity, agencyName);
  if (!contexts.ok) return contexts;
  const { loaded, failures } = contexts.value;
  const number = text.replace(/^(train\s+)?(no\.\s*|no\s+|#\s*)?/i, "");
  const runs = (await Promise.all(loaded.map((context) => numberedRun(context, number)))).filter((
    run,
  ) => run !== undefined);
  const moving = runs.filter(({ status }) => status === "under_way");
  const meant = moving.length > 0 ? moving : runs;
  if (meant.length > 1) {
    const candidates = meant.map(({ context: { agency, directory }, line }) => ({
      id: agency.code,
      label: `${agency.name}, ${directory.lines.nameOf(line)}`,
    }));
    return ambiguous(`More than one agency has a train ${number}.`, "agency", candidates);
  }
  for (const failure of moving.length > 0 ? [] : failures) {
    inCity.provenance.lacks("agency", failure);
  }
  if (meant.length === 1) return ok(meant[0]);
  if (failures.length > 0) {
    return unavailable(
      sentences(`Train ${number} could not be looked for everywhere.`, ...failures),
    );
  }
  return notFound(
    sentences(
      `No train ${number} runs today in ${agencyName ? loaded[0].agency.name : inCity.city.name}.`,
      either(
        "For a vehicle with no number, take its tripRef from get_station_predictions.",
        "A vehicle with no number can be chosen on a station's departures.",
      ),
    ),
  );
}

async function agenciesToAsk(
  inCity: QuestionContext,
  name: string | undefined,
): Promise<Result<LoadedAgencies>> {
  if (!name) return ok(await loadAgencies(inCity, undefined, "left out"));
  const agency = agencyCalled(inCity.city, name);
  const own = agency.ok ? await withAgency(inCity, agency.value) : agency;
  return own.ok ? ok({ loaded: [own.value], failures: [] }) : own;
}

async function numberedRun(
  context: QuestionContext,
  number: string,
): Promise<FollowedRun | undefined> {
  const { directory: { network }, now } = context;
  if (network.dialect.isTurnUpAndGo) return undefined;
  const today = network.zone.dayOf(now);
  const secondsAway = (from: number, to: number): number => Math.max(from - now, now - to, 0);
  const [datedTrip] = tripsWithShortName(network, number)
    .flatMap(({ pattern, trip }) =>
      [today - 2, today - 1, today, today + 1].filter((day) =>
        network.calendar.servicesOn(day)[pattern.trips.service[trip]]
      )
        .map((day) => datedTripOn(network, pattern, trip, day))
    ).map((one) => ({
      one,
      away: secondsAway(one.start, one.start + one.timing[one.timing.length - 1]),
    }))
    .filter(({ one, away }) => one.day === today || away < 6 * HOUR).sort((a, b) => a.away - b.away)
    .map(({ one }) => one);
  const away = ({ calls }: LiveTrip): number => {
    const times = calls.flatMap((call) => call.arrival ?? call.scheduledArrival ?? []);
    return secondsAway(times[0] ?? now, times.at(-1) ?? now);
  };
  // A feed may number trains that its timetable lacks.
  const byFeed: PickTrip = (trips) =>
    trips.filter((trip) =>
      trip.trainNumber !== undefined && shortNameKey(trip.trainNumber) === shortNameKey(number) &&
        (!datedTrip || away(trip) < DAY / 2) ||
      datedTrip !== undefined && isSameDatedTrip(trip.datedTrip, datedTrip)
    ).sort((a, b) => away(a) - away(b))[0];
  return await follow(context, datedTrip?.pattern.line, datedTrip, byFeed);
}
