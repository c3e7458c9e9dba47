import { z } from "zod";
import { count } from "../wording.ts";
import { countsSchema, countTrips } from "./counts.ts";
import { groupDelays } from "./grouping.ts";
import { headerOf, headerSchema } from "./header.ts";
import { lateShare, score, scoreSchema } from "./score.ts";
import { type Selection, thresholdSeconds } from "./selection.ts";

const MOST_DAYS = 31;
const USUAL_THRESHOLDS = [1, 3, 5, 7, 10, 15, 30];

export const summarySchema = z.object({
  route_id: z.string().nullable().describe("Null for the whole network"),
  route_label: z.string().nullable(),
  ...countsSchema.shape,
  ...scoreSchema.shape,
  by_day: z.array(z.object({ date: z.string(), ...scoreSchema.shape })),
  late_trips_by_threshold: z.array(z.object({ minutes: z.number(), late_trips: z.int() }))
    .describe("How far the verdict depends on where late begins"),
  ...headerSchema.shape,
});

export type Summary = z.infer<typeof summarySchema>;

export function summarize(selection: Selection): Summary {
  const { scope, delays, threshold } = selection;
  const days = groupDelays(selection, "day");
  const thresholds = [...new Set([...USUAL_THRESHOLDS, scope.thresholdMinutes])];
  return {
    route_id: scope.route?.id ?? null,
    route_label: scope.route?.label ?? null,
    ...countTrips(selection),
    ...score(delays, threshold),
    by_day: days.slice(-MOST_DAYS).map((day) => ({
      date: day.key,
      ...score(day.delays, threshold),
    })),
    late_trips_by_threshold: thresholds.sort((a, b) => a - b).map((minutes) => ({
      minutes,
      late_trips: lateShare(delays, thresholdSeconds(minutes)).hits,
    })),
    ...headerOf(selection, [
      days.length > MOST_DAYS &&
      `by_day holds the last ${MOST_DAYS} of ${count(days.length, "day")}; the other figures ` +
        "cover them all. otp_breakdown gives the rest.",
    ]),
  };
}
