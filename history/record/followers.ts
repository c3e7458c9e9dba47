import { getOrInsert } from "../../lib/collections.ts";
import type { Snapshot } from "../../transit/realtime/tracking.ts";
import { FeedFollower, type InferredVisits } from "./inference/feed-follower.ts";
import { PositionFollower } from "./inference/position-follower.ts";

type Follower = FeedFollower | PositionFollower;

/** Follows each of an agency's feeds by that feed's own time. */
export class Followers {
  readonly #followers = new Map<string, Follower>();
  readonly #takenAt = new Map<Follower, number>();

  /** The most time that any feed has gone through since inferred visits were last taken. */
  get secondsUntaken(): number {
    return Math.max(0, ...[...this.#takenAt].map(([{ time }, at]) => Math.abs(time - at)));
  }

  /** False for a snapshot that tells nothing new. */
  observe(snapshot: Snapshot): boolean {
    const follower = getOrInsert(
      this.#followers,
      snapshot.feedName,
      () => snapshot.positions ? new PositionFollower() : new FeedFollower(),
    );
    if (!follower.observe(snapshot)) return false;
    getOrInsert(this.#takenAt, follower, () => snapshot.time);
    return true;
  }

  take(): InferredVisits {
    for (const follower of this.#takenAt.keys()) this.#takenAt.set(follower, follower.time);
    return joined([...this.#followers.values()].map((follower) => follower.take()));
  }

  /** Takes all that is left, and starts afresh. */
  finish(): InferredVisits {
    const inferred = joined([...this.#followers.values()].map((follower) => follower.finish()));
    this.#followers.clear();
    this.#takenAt.clear();
    return inferred;
  }
}

function joined(all: InferredVisits[]): InferredVisits {
  return {
    visits: all.flatMap(({ visits }) => visits),
    coverage: all.flatMap(({ coverage }) => coverage),
  };
}
