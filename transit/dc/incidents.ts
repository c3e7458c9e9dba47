import { z } from "zod";
import type { TimeZone } from "../../domain/time-zone.ts";
import { flattened, shortened } from "../../domain/wording.ts";
import { looseText } from "../feeds/json-rows.ts";
import { type Effect, MAX_NOTICE_CHARACTERS, type Notice } from "../incidents.ts";

export const incidentRowSchema = z.object({
  IncidentID: z.string(),
  Description: looseText,
  IncidentType: looseText,
  DateUpdated: looseText,
  /** Rail: one string such as "BL; OR; SV;". */
  LinesAffected: looseText,
  RoutesAffected: z.array(z.string()).catch([]),
});

export type IncidentRow = z.infer<typeof incidentRowSchema>;

export function toNotices(rows: IncidentRow[], zone: TimeZone, now: number): Notice[] {
  return rows.filter((row) => row.Description).map((row) => {
    const text = shortened(flattened(row.Description), MAX_NOTICE_CHARACTERS);
    return {
      id: row.IncidentID,
      headline: text,
      description: text,
      type: row.IncidentType || "Alert",
      effect: effectOf(row.IncidentType, text),
      rank: 0,
      lineIds: [...row.LinesAffected.split(/[;\s]+/).filter(Boolean), ...row.RoutesAffected],
      stationIds: [],
      updatedAt: zone.parse(row.DateUpdated) ?? now,
      periods: [{ start: null, end: null }],
    };
  });
}

/** WMATA types nearly everything "Alert", so only the prose says how bad it is. */
function effectOf(type: string, text: string): Effect {
  const isPartial = /\b(btwn|between|b\/t|at|from|to|beyond)\b/i.test(
    text.split(/\bdue to\b|\. /i)[0],
  );
  if (/\bno (\w+ ){0,3}service\b|service (is |has been )?suspended/i.test(text) && !isPartial) {
    return "suspended";
  }
  return /delay/i.test(type) || /delay/i.test(text) ? "delays" : "service_change";
}
