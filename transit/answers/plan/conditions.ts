import type { Result } from "../../../domain/result.ts";
import { HOUR } from "../../../lib/clock.ts";
import type { LineFeed } from "../../city/agency.ts";
import { derived, derivedInTurns, type Reading } from "../../feeds/feed.ts";
import type { TimedTrips } from "../../realtime/live-trips.ts";
import type { Notice } from "../../realtime/notices.ts";
import { outagesInNotices, type UnitOutage } from "../../realtime/outages.ts";
import type { Service } from "../../routing/available-trips.ts";
import type { Network } from "../../timetable/network.ts";
import { timedTrips } from "../live/timed-trips.ts";
import type { QuestionContext } from "../question-context.ts";
import type { JourneyRequest } from "./request.ts";

const LONGEST_JOURNEY_SECONDS = 2 * HOUR;
const NO_NOTICES: readonly Notice[] = [];

/** What one agency says of its service. Nothing here counts in the provenance until it is used. */
export interface Conditions {
  context: QuestionContext;
  feeds: LineFeed<TimedTrips>[];
  notices: Result<Reading<Notice[]>>;
  outages: Result<Reading<UnitOutage[]>> | undefined;
}

export async function readConditions(
  context: QuestionContext,
  { time, arriveBy, isPast }: JourneyRequest,
): Promise<Conditions> {
  const { agency, directory } = context;
  const mayBeLive = !isPast && isInReach(context, time - (arriveBy ? LONGEST_JOURNEY_SECONDS : 0));
  const [feeds, notices, outages] = await Promise.all([
    mayBeLive ? agency.liveTrips(context, directory.network.lines) : [],
    agency.notices(context),
    agency.elevators?.outages(context),
  ]);
  const timed = await Promise.all(feeds.map(async ({ lines, reading }) => ({
    lines,
    reading: await derivedInTurns(reading, timedTrips),
  })));
  return {
    context,
    feeds: timed,
    notices,
    outages: outages ?? (notices.ok ? derived(notices, outagesInNotices) : undefined),
  };
}

/** Whether the agency's live trips say anything of a journey that leaves at this time. */
export function isInReach({ agency, now }: QuestionContext, departure: number): boolean {
  return departure <= now + (agency.liveReachSeconds ?? Infinity);
}

export function serviceOf({ context, feeds, notices }: Conditions): Service {
  return {
    network: context.directory.network,
    feeds: feeds.flatMap(({ lines, reading }) =>
      reading.ok ? [{ lines, trips: reading.value.value }] : []
    ),
    notices: noticesOf({ notices }),
  };
}

/** The service as timetabled, with nothing closed. */
export function plannedService({ context }: Conditions): Service {
  return { network: context.directory.network, feeds: [], notices: NO_NOTICES };
}

export function noticesOf({ notices }: Pick<Conditions, "notices">): readonly Notice[] {
  return notices.ok ? notices.value.value : NO_NOTICES;
}

export function conditionsOf(all: readonly Conditions[], part: { network: Network }): Conditions {
  return all.find(({ context }) => context.directory.network === part.network)!;
}
