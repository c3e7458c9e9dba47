import { type AlertFeed, type FeedNotice, readAlert } from "../../realtime/alerts.ts";
import type { Alert, EntitySelector, Long } from "../../realtime/message-types.ts";
import { instantOf, realtimeDecoder, textOf } from "../../realtime/message.ts";
import { isAboutFacilities } from "../../realtime/notice-prose.ts";
import type { Effect } from "../../realtime/notices.ts";

// Mercury is the system behind all the MTA's alerts feeds.

const FIELD_NUMBER = 1001;
/** Elevator outages ride in the alerts feed under ids like `A27N#EL290X`. */
const ELEVATOR_ID = /#E[LS]\w+$/;
const UNPLANNED_ID = /lmm:alert:/;
const ICON_WORDS = new Map([
  ["shuttle bus", "shuttle bus"],
  ["accessibility", "(accessible)"],
  ["airplane", "(airport)"],
]);

const decode = realtimeDecoder({
  MercuryAlert: {
    fields: {
      createdAt: { id: 1, type: "uint64" },
      updatedAt: { id: 2, type: "uint64" },
      alertType: { id: 3, type: "string" },
    },
  },
  MercuryEntitySelector: { fields: { sortOrder: { id: 1, type: "string" } } },
  mercuryAlert: { id: FIELD_NUMBER, type: "MercuryAlert", extend: "Alert" },
  mercurySelector: { id: FIELD_NUMBER, type: "MercuryEntitySelector", extend: "EntitySelector" },
});

interface MercuryAlert extends Alert {
  ".mercuryAlert"?: { createdAt: Long; updatedAt: Long; alertType: string } | null;
  informedEntity: (EntitySelector & { ".mercurySelector"?: { sortOrder: string } | null })[];
}

export interface MercuryNotice extends FeedNotice {
  /** As written, with each line in brackets. */
  markedHeadline: string;
}

export function decodeMercuryAlerts(body: Uint8Array): AlertFeed<MercuryNotice> {
  const { header, entity: entities } = decode(body);
  const timestamp = instantOf(header.timestamp);
  if (timestamp === undefined) throw new Error("no timestamp");
  const notices = entities.flatMap(({ id, alert }) =>
    alert && !ELEVATOR_ID.test(id) ? withMercury(id, alert, timestamp) ?? [] : []
  );
  return { timestamp, notices };
}

function withMercury(id: string, alert: MercuryAlert, feedTime: number): MercuryNotice | undefined {
  const notice = readAlert(id, alert, feedTime, inWords);
  if (!notice) return undefined;
  const mercury = alert[".mercuryAlert"];
  const type = mercury?.alertType || notice.type;
  const ranks = alert.informedEntity
    .map((selector) => Number(selector[".mercurySelector"]?.sortOrder.split(":").at(-1)) || 0);
  return {
    ...notice,
    markedHeadline: textOf(alert.headerText),
    type,
    effect: effectOf(type, notice.headline),
    rank: ranks.reduce((worst, rank) => Math.max(worst, rank), 0),
    updatedAt: instantOf(mercury?.updatedAt) ?? instantOf(mercury?.createdAt) ?? feedTime,
    isShortLived: UNPLANNED_ID.test(id),
  };
}

/** The type is free text, so one never seen before counts as a change rather than as nothing. */
function effectOf(type: string, headline: string): Effect {
  if (/suspended/i.test(type)) return /part/i.test(type) ? "part_suspended" : "suspended";
  if (/delay|slow speeds|cancell?ations/i.test(type)) return "delays";
  if (/no scheduled service|extra service|boarding change|special schedule/i.test(type)) {
    return "none";
  }
  if (/notice/i.test(type)) {
    const isChange = /\bskip|closed|not stop|^no /i.test(headline) && !isAboutFacilities(headline);
    return isChange ? "service_change" : "none";
  }
  return "service_change";
}

/** `[B][D]` and `[shuttle bus icon]` mark where the MTA's own apps draw pictures. */
function inWords(text: string): string {
  return text
    .replace(/\[shuttle bus icon\] ?(?=(free )?shuttle)/gi, "")
    .replace(/\[shuttle bus icon\] (?=bus)/gi, "shuttle ")
    .replace(/\[([\w ]{1,30}) icon\]/g, (_, icon: string) => ICON_WORDS.get(icon) ?? "")
    .replace(/(\[\w{1,3}\])+/g, (marks) => marks.slice(1, -1).replaceAll("][", "/"));
}
