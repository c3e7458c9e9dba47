import type { Coverage } from "../../../domain/coverage.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import type { LiveTrip } from "../../../transit/realtime/live-trips.ts";
import type { Snapshot } from "../../../transit/realtime/tracking.ts";
import type { RecordedVisit } from "../../store/recorded-visit.ts";
import { CoverageTracker } from "./coverage-tracker.ts";
import { hasLostTrips, isEmptyInService, StuckFeed } from "./feed-faults.ts";
import { FollowedTrip } from "./followed-trip.ts";
import { identify } from "./identify.ts";
import { FORGET_AFTER_SECONDS, LONGEST_SILENCE_SECONDS } from "./limits.ts";
import { TripLabels } from "./trip-labels.ts";
import { takeVisits } from "./trip-visits.ts";

/** A trip that is missing for less may only have missed a poll. */
const VANISHED_AFTER_SECONDS = MINUTE;
/** No cache is this far behind: the feed's clock was wrong, and has been put right. */
const CLOCK_RESET_SECONDS = 15 * MINUTE;

/** A visit may revise one from earlier inferred visits. Coverage never runs ahead of its visits. */
export interface InferredVisits {
  visits: RecordedVisit[];
  coverage: Coverage[];
}

/**
 * Turns one feed's successive snapshots into stop visits and coverage. It has no clock and does no
 * input or output: the same snapshots give the same inferred visits, polled or replayed.
 */
export class FeedFollower {
  #trips: FollowedTrip[] = [];
  #ofEndedTrips: RecordedVisit[] = [];
  #labels = new TripLabels();
  readonly #coverage = new CoverageTracker();
  readonly #stuck = new StuckFeed();
  readonly #linesSeen = new Set<string>();
  #routes: readonly string[] | null = [];
  #time = -Infinity;
  #timeBehind = Infinity;

  /** The time of the last snapshot that was of use. */
  get time(): number {
    return this.#time;
  }

  /** False for a snapshot that tells nothing: repeated, out of order, stuck or wrongly empty. */
  observe(snapshot: Snapshot): boolean {
    const { time: now, trips } = snapshot;
    if (!this.#isNext(now)) return false;
    if (now - this.#time > HOUR) this.#forget(() => true);
    const listings = trips.filter(({ isHeldOver, lastHeard }) => !isHeldOver && !lastHeard);
    if (isEmptyInService(snapshot) || this.#stuck.isStuck(listings, now)) return false;
    const isAfterGap = now - this.#time > LONGEST_SILENCE_SECONDS;
    this.#time = now;
    this.#follow(listings, snapshot, isAfterGap);
    this.#forget(({ seenAt }) => now - seenAt > FORGET_AFTER_SECONDS);
    this.#noteLines(snapshot);
    if (!hasLostTrips(this.#trips, snapshot)) this.#coverage.hear(now);
    return true;
  }

  /** What has been found since the last call. */
  take(): InferredVisits {
    const visits = [
      ...this.#ofEndedTrips,
      ...this.#trips.flatMap((trip) => takeVisits(trip, this.#time, false)),
    ];
    this.#ofEndedTrips = [];
    const spans = this.#coverage.take();
    const routes = this.#routes;
    const coverage = routes?.length === 0 ? [] : spans.map((span) => ({ ...span, routes }));
    return { visits, coverage };
  }

  /** No snapshot follows. Trips that are still under way are not called cut short. */
  finish(): InferredVisits {
    this.#forget(({ seenAt }) => this.#time - seenAt >= VANISHED_AFTER_SECONDS);
    this.#coverage.end();
    return this.take();
  }

  #isNext(time: number): boolean {
    const isFarBehind = time < this.#time - CLOCK_RESET_SECONDS;
    if (isFarBehind && time > this.#timeBehind) {
      this.#forget(() => true);
      this.#coverage.end();
      this.#labels = new TripLabels();
      this.#time = -Infinity;
    }
    this.#timeBehind = isFarBehind ? time : Infinity;
    return time > this.#time;
  }

  #follow(listings: LiveTrip[], { time: now, network }: Snapshot, isAfterGap: boolean): void {
    const identified = identify(listings, this.#trips, now);
    const namesakes = Map.groupBy(identified.keys(), ({ id }) => id);
    for (const [listing, known] of identified) {
      if (!known && (listing.isLeftOver || listing.calls.length === 0)) continue;
      const trip = known ?? new FollowedTrip(listing, now);
      if (!known) this.#trips.push(trip);
      trip.hear(listing, { now, isAfterGap });
      if (trip.label || !(listing.tracked || listing.isCancelled)) continue;
      const hasNamesake = namesakes.get(listing.id)!
        .some((other) => other !== listing && other.serviceDay === listing.serviceDay);
      trip.start(this.#labels.take(trip.listing, hasNamesake, network, now), now);
    }
    // A trip that another took over from stays behind as an announcement, under the same id.
    const current = new Set(identified.values());
    this.#trips = this.#trips.filter((trip) =>
      trip.label || trip.seenAt === now || current.has(trip) || !namesakes.has(trip.listing.id)
    );
    for (const trip of this.#trips) {
      if (now - trip.seenAt >= VANISHED_AFTER_SECONDS) trip.vanish();
    }
  }

  #forget(isOver: (trip: FollowedTrip) => boolean): void {
    for (const trip of this.#trips.filter(isOver)) {
      // One that was listed when the feed fell silent may well have gone on to its end.
      this.#ofEndedTrips.push(...takeVisits(trip, this.#time, trip.seenAt < this.#time));
      if (trip.label && !trip.hasEnded) this.#labels.release(trip.label);
    }
    this.#trips = this.#trips.filter((trip) => !isOver(trip));
  }

  /** A partial feed's silence on a line that it has never carried says nothing of that line. */
  #noteLines({ trips, lineIds, isComplete }: Snapshot): void {
    for (const { line } of trips) this.#linesSeen.add(line.feedId);
    if (isComplete) this.#routes = lineIds;
    else if (this.#routes?.length !== this.#linesSeen.size) {
      this.#routes = [...this.#linesSeen].sort();
    }
  }
}
