import { unique } from "../../domain/collections.ts";
import { flattened, shortened } from "../../domain/wording.ts";
import { decodeRealtime, instantOf, type Realtime, textOf } from "../feeds/realtime.ts";
import { type Effect, MAX_NOTICE_CHARACTERS, type Notice } from "../incidents.ts";
import type { Period } from "../periods.ts";
import type { Network } from "../timetable/network.ts";

const MAX_HEADLINE_CHARACTERS = 240;

/** By GTFS-Realtime's `Effect`, from 1. */
const EFFECTS: readonly [string, Effect][] = [
  ["No service", "suspended"],
  ["Reduced service", "service_change"],
  ["Delays", "delays"],
  ["Detour", "service_change"],
  ["Extra service", "none"],
  ["Modified service", "service_change"],
  ["Alert", "none"],
  ["Alert", "none"],
  ["Stop moved", "service_change"],
  ["Notice", "none"],
  ["Accessibility", "none"],
];

/** Its notices still name routes and stops as the feed does. */
export interface AlertFeed {
  timestamp: number | undefined;
  notices: Notice[];
}

export function decodeAlertFeed(body: Uint8Array, receivedAt: number): AlertFeed {
  const { header, entity: entities } = decodeRealtime(body);
  const timestamp = instantOf(header.timestamp);
  const notices = entities.flatMap(({ id, alert, isDeleted }) =>
    alert && !isDeleted ? readAlert(id, alert, timestamp ?? receivedAt) ?? [] : []
  );
  return { timestamp, notices };
}

export function readAlert(
  id: string,
  alert: Realtime.IAlert,
  feedTime: number,
  tidy: (text: string) => string = (text) => text,
): Notice | undefined {
  const [type, effect] = EFFECTS[(alert.effect ?? 0) - 1] ?? ["Alert", "none"];
  const texts = unique(
    [alert.headerText, alert.descriptionText].map((text) => sentences(tidy(textOf(text)))),
  )
    .filter(Boolean);
  if (texts.length === 0 && effect === "none") return undefined;
  const selectors = alert.informedEntity ?? [];
  const stationIds = unique(selectors.flatMap(({ stopId }) => stopId || []));
  const isLocal = stationIds.length > 0 || selectors.some(({ trip }) => trip);
  const periods = (alert.activePeriod ?? [])
    .map(({ start, end }): Period => ({
      start: instantOf(start) ?? null,
      end: instantOf(end) ?? null,
    }))
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  return {
    id,
    headline: shortened(texts[0] ?? type, MAX_HEADLINE_CHARACTERS),
    description: shortened(texts.reduce(runOn, "") || type, MAX_NOTICE_CHARACTERS),
    type,
    effect: effect === "suspended" && isLocal ? "service_change" : effect,
    rank: alert.severityLevel ?? 0,
    lineIds: unique(selectors.flatMap(({ routeId, trip }) => routeId || trip?.routeId || [])),
    stationIds,
    updatedAt: feedTime,
    periods: periods.length > 0 ? periods : [{ start: null, end: null }],
  };
}

/** Names each stop by its station; one that the network lacks keeps its own id. */
export function placeNotices({ notices }: AlertFeed, network: Network): Notice[] {
  return notices.map((notice) => ({
    ...notice,
    stationIds: unique(
      notice.stationIds.map((id) => network.platformsById.get(id)?.station.id ?? id),
    ),
  }));
}

/** Where `routeTypes` keeps part of a system, its alerts feed still speaks of the rest. */
export function concernsNetwork({ lineIds, stationIds }: Notice, network: Network): boolean {
  if (lineIds.length > 0) return lineIds.some((id) => network.linesById.has(id));
  return stationIds.length === 0 || stationIds.some((id) => network.stationsById.has(id));
}

/** Lines of a notice as running text, without two of them running together. */
function sentences(text: string): string {
  return text.split(/[\r\n]+/).map(flattened).filter(Boolean)
    .reduce(runOn, "");
}

function runOn(text: string, next: string): string {
  return text === "" ? next : `${text}${/[\p{L}\p{N})]$/u.test(text) ? "." : ""} ${next}`;
}
