import { z } from "zod";
import { Latest } from "../../../lib/memo.ts";
import { flattened, shortened } from "../../../lib/wording.ts";
import type { Read, ReadRequest } from "../../city/agency.ts";
import type { FeedRegistry } from "../../feeds/feed-registry.ts";
import { derived, LIVE } from "../../feeds/feed.ts";
import { looseText } from "../../feeds/json-rows.ts";
import type { Directory } from "../../places/directory.ts";
import { readProse } from "../../realtime/notice-prose.ts";
import { plainLines, runningText } from "../../realtime/notice-text.ts";
import { type Effect, MAX_NOTICE_CHARACTERS, type Notice } from "../../realtime/notices.ts";
import type { WmataApi } from "./api.ts";

const LINE =
  "((RD|BL|OR|SV|GR|YL|Red|Blue|Orange|Silver|Green|Yellow|Lines?|train|rail|and)[ /&]+)*";
const WHOLE_LINE_STOPPED = new RegExp(
  `^(No ${LINE}service|${LINE}service (is |has been )?suspended)`,
  "i",
);
const PART_STOPPED =
  /\b(no (?!elevator|escalator)[\w/& ]{0,30}service|suspended|buses replace|bypass|stations? (is |are |will be )?closed)/i;
const PART_OF_LINE = /\b(btwn|between|b\/t|at|beyond|closed|(north|south|east|west) of)\b/i;

const incidentRowSchema = z.object({
  IncidentID: z.string(),
  Description: looseText,
  IncidentType: looseText,
  DateUpdated: looseText,
  /** Rail: one string such as "BL; OR; SV;". */
  LinesAffected: looseText,
  RoutesAffected: z.array(z.string()).catch([]),
});

type IncidentRow = z.infer<typeof incidentRowSchema>;

/** Rail and bus incidents have one form, at a path that is also their list's key. */
export function incidentsFrom(
  feeds: FeedRegistry,
  api: WmataApi,
  name: string,
  key: string,
): (request: ReadRequest) => Read<Notice[]> {
  const feed = feeds.add(
    api.rows(name, `/Incidents.svc/json/${key}`, LIVE, key, incidentRowSchema),
  );
  const placed = new Latest<Notice[]>();
  return async ({ directory, now, work }) =>
    derived(
      await feed.read(work),
      ({ rows }) =>
        placed.of([rows, directory], () =>
          rows.filter((row) => row.Description).map((row) => toNotice(row, directory, now))),
    );
}

function toNotice(row: IncidentRow, directory: Directory, now: number): Notice {
  const { network } = directory;
  const text = shortened(
    runningText(plainLines(flattened(row.Description))),
    MAX_NOTICE_CHARACTERS,
  );
  const effect = effectOf(row.IncidentType, text);
  const lineIds = [...row.LinesAffected.split(/[;\s]+/).filter(Boolean), ...row.RoutesAffected];
  const named = lineIds.flatMap((id) => network.linesById.get(id) ?? []);
  const lines = lineIds.length > 0 ? named : network.lines;
  const periods = [{ start: null, end: null }];
  const choices = named.length > 0 ? [{ lines }] : [];
  // Where a part is closed, and from when to when, is only in free prose.
  const closures = effect === "part_suspended"
    ? readProse({ description: text, periods }, choices, directory).closures
    : choices.filter(() => effect === "suspended");
  const stopsSomething = effect === "part_suspended" || effect === "suspended";
  const meaning = { closures, isUnclear: stopsSomething && closures.length === 0 };
  return {
    id: row.IncidentID,
    headline: text,
    description: text,
    type: row.IncidentType || "Alert",
    effect,
    rank: 0,
    lineIds,
    stationIds: [],
    lines,
    linesThroughout: lines,
    stations: [],
    updatedAt: network.zone.parse(row.DateUpdated) ?? now,
    periods,
    isShortLived: true,
    meaning: () => meaning,
    scopes: () => [{ lines }],
  };
}

/** WMATA types nearly everything "Alert", so only the prose says how bad it is. */
function effectOf(type: string, text: string): Effect {
  if (WHOLE_LINE_STOPPED.test(text) && !PART_OF_LINE.test(text)) return "suspended";
  if (PART_STOPPED.test(text)) return "part_suspended";
  return /delay/i.test(type) || /delay/i.test(text) ? "delays" : "service_change";
}
