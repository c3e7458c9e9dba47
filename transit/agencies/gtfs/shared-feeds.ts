import { getOrInsert } from "../../../lib/collections.ts";
import type { Download } from "../../feeds/download.ts";
import type { FeedRegistry } from "../../feeds/feed-registry.ts";
import { type Decode, type Feed, LIVE } from "../../feeds/feed.ts";

export interface LiveSource<T> {
  /** "live", "positions" or "alerts". */
  kind: string;
  owner: string;
  url: string;
  headers: Record<string, string> | undefined;
  decode: Decode<T>;
  download: Download;
}

export interface SharedFeed<T> {
  feed: Feed<T>;
  /** Known once every agency has been made. */
  isShared: boolean;
}

/** Agencies that name the same live feed fetch and decode it once between them. */
export class SharedFeeds {
  readonly #feeds = new Map<string, SharedFeed<unknown>>();

  constructor(readonly registry: FeedRegistry) {}

  /** Sources of one kind must decode alike. */
  of<T>({ kind, owner, url, headers, decode, download }: LiveSource<T>): SharedFeed<T> {
    const key = JSON.stringify([kind, url, headers]);
    const isShared = this.#feeds.has(key);
    const shared = getOrInsert(this.#feeds, key, () => ({
      feed: this.registry.add<unknown>({
        name: `the ${kind} feed for ${owner}`,
        policy: LIVE,
        decode,
        fetch: () => download({ url, headers }),
      }),
      isShared,
    }));
    shared.isShared = isShared;
    return shared as SharedFeed<T>;
  }
}
