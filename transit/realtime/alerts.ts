import { unique } from "../../lib/collections.ts";
import { shortened } from "../../lib/wording.ts";
import type { Alert, EntitySelector } from "./message-types.ts";
import { decodeRealtime, instantOf, textOf } from "./message.ts";
import { plainLines, runningText } from "./notice-text.ts";
import { type Effect, MAX_NOTICE_CHARACTERS, type Notice } from "./notices.ts";
import type { Period } from "./periods.ts";

const MAX_HEADLINE_CHARACTERS = 240;
const DIFFERENTIAL = 1;

export const ACCESSIBILITY = "Accessibility";

/** By GTFS-Realtime's `Effect`. */
const KINDS: Readonly<Record<number, { type: string; effect: Effect }>> = {
  1: { type: "No service", effect: "suspended" },
  2: { type: "Reduced service", effect: "service_change" },
  3: { type: "Delays", effect: "delays" },
  4: { type: "Detour", effect: "service_change" },
  5: { type: "Extra service", effect: "none" },
  6: { type: "Modified service", effect: "service_change" },
  9: { type: "Stop moved", effect: "service_change" },
  10: { type: "Notice", effect: "none" },
  11: { type: ACCESSIBILITY, effect: "none" },
};

type Placed =
  | "lineIds"
  | "stationIds"
  | "lines"
  | "linesThroughout"
  | "stations"
  | "meaning"
  | "scopes";

/** A notice that still names things as the feed does. */
export interface FeedNotice extends Omit<Notice, Placed> {
  selectors: EntitySelector[];
}

export interface AlertFeed<N = FeedNotice> {
  timestamp: number | undefined;
  notices: N[];
}

/** Only a feed that also carries the trips can hold other things and no alert. */
export function decodeAlertFeed(
  body: Uint8Array,
  receivedAt: number,
  carriesTrips: boolean,
): AlertFeed {
  const { header, entity: entities } = decodeRealtime(body);
  const isAnotherFeed = entities.length > 0 &&
    entities.every(({ alert, isDeleted }) => !alert && !isDeleted);
  if (isAnotherFeed && !carriesTrips) throw new Error("no alerts");
  // A list of changes cannot show that nothing else is wrong.
  if (header.incrementality === DIFFERENTIAL) throw new Error("differential");
  const timestamp = instantOf(header.timestamp);
  const notices = entities.flatMap(({ id, alert, isDeleted }) =>
    alert && !isDeleted ? readAlert(id, alert, timestamp ?? receivedAt) ?? [] : []
  );
  return { timestamp, notices };
}

export function readAlert(
  id: string,
  alert: Alert,
  feedTime: number,
  tidy: (text: string) => string = (text) => text,
): FeedNotice | undefined {
  const { type, effect } = KINDS[alert.effect] ?? { type: "Alert", effect: "none" };
  const texts = unique(
    [alert.headerText, alert.descriptionText].map((text) =>
      runningText(plainLines(tidy(textOf(text))))
    ),
  ).filter(Boolean);
  if (texts.length === 0 && effect === "none") return undefined;
  // An alert may be announced for much longer than it holds.
  const ranges = [alert.impactPeriod, alert.activePeriod, alert.communicationPeriod]
    .find(({ length }) => length > 0) ?? [];
  const periods = ranges
    .map(({ start, end }): Period => ({
      start: instantOf(start) ?? null,
      end: instantOf(end) ?? null,
    }))
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  return {
    id,
    headline: shortened(texts[0] ?? type, MAX_HEADLINE_CHARACTERS),
    description: shortened(runningText(texts) || type, MAX_NOTICE_CHARACTERS),
    type,
    effect,
    rank: alert.severityLevel,
    selectors: alert.informedEntity,
    updatedAt: feedTime,
    periods: periods.length > 0 ? periods : [{ start: null, end: null }],
    isShortLived: false,
  };
}
