import type { Clock } from "../../lib/clock.ts";
import { Feed, type FeedOptions, type FeedState } from "./feed.ts";

/** Makes feeds, and remembers them for `/health`. */
export class FeedRegistry {
  readonly #feeds: { state: FeedState }[] = [];

  /** Feeds keep real time, even when the transit clock is frozen. */
  constructor(readonly clock: Clock) {}

  add<T>(options: FeedOptions<T>): Feed<T> {
    return this.watch(new Feed(options, this.clock));
  }

  watch<F extends { state: FeedState }>(feed: F): F {
    this.#feeds.push(feed);
    return feed;
  }

  states(): FeedState[] {
    return this.#feeds.map((feed) => feed.state);
  }
}
