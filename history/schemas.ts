import { z } from "zod";
import { nextOffsetSchema } from "../lib/page.ts";
import { incidentSchema } from "../transit/answers/incident.ts";
import { lineLabelsSchema } from "../transit/answers/line-labels.ts";
import { placeSchema } from "../transit/answers/plan/legs.ts";
import { notesShape } from "../transit/answers/provenance.ts";

const figure = z.number().nullable();

const serviceSchema = z.object({
  trips: z.int(),
  meanWaitMinutes: figure.describe("For a rider who comes at random, and waits for one line"),
  anyLineWaitMinutes: figure.describe(
    "At a station: for the first vehicle of any line asked about",
  ),
  p90WaitMinutes: figure.describe("Nine such riders in ten wait less"),
  longestGapMinutes: figure.describe("Closures aside"),
  scheduledWaitMinutes: figure,
  excessWaitMinutes: figure.describe("The mean wait less the scheduled one"),
  closedPct: figure.describe(
    "Timetabled hours lost to headways of over 3 hours, which the waits leave out",
  ),
  endToEndMinutes: figure.describe("The median, for one line"),
  onTimePct: figure.describe("Within 5 minutes at the last stop. Not the agency's own figure"),
  matchedPct: figure.describe("Trips found in the timetable of their day"),
  scheduledTrips: z.int().nullable().describe(
    "In the recorded hours; null where a day's timetable is not known",
  ),
  deliveredPct: figure.describe("Trips that ran, of those"),
  predictionAccuracyPct: figure.describe(
    "The agency's predictions by the ETA Accuracy Benchmark; null where Headway did not record the feed itself",
  ),
});

export const serviceHistorySchema = z.object({
  city: z.string(),
  period: z.object({ from: z.string(), to: z.string() }),
  usualPeriod: z.object({ from: z.string(), to: z.string() }),
  isUsualChosen: z.boolean().describe("usualPeriod is the one that was asked to be compared with"),
  lines: z.array(z.string()),
  station: placeSchema.nullable(),
  coverage: z.object({
    recordedPct: z.number(),
    gaps: z.array(z.object({
      from: z.string(),
      to: z.string(),
      lines: z.array(z.string()).nullable().describe("Null for all that were asked about"),
    })).describe("Gaps in the record, not in the service; the 20 longest"),
  }),
  overall: serviceSchema,
  by: z.enum(["line", "day", "hour", "station", "week", "month", "segment"]),
  groups: z.array(z.object({
    key: z.string(),
    name: z.string(),
    ...serviceSchema.shape,
    recordedPct: z.number(),
    usualMeanWaitMinutes: figure.describe("By day, for the same day of the week"),
    runMinutes: figure.optional().describe("By segment: the median, from departure to departure"),
    usualRunMinutes: figure.optional(),
  })).describe(
    "Those with anything recorded. Stations come longest wait first, and segments most time lost first",
  ),
  totalGroups: z.int(),
  nextOffset: nextOffsetSchema,
  usual: serviceSchema.nullable().describe(
    "The same kinds of day and hours, in the same proportions, in usualPeriod",
  ),
  verdict: z.enum(["better", "usual", "worse", "unknown"]).describe(
    "Waits against the usual, allowing for how much days differ",
  ),
  verdictReason: z.enum(["waits", "closures"]).nullable(),
  lineLabels: lineLabelsSchema,
  ...notesShape,
});

const dayResultSchema = z.object({
  date: z.string(),
  minutesLate: figure.describe("Negative with time to spare; null when the route did not run"),
});

export const leaveAdviceSchema = z.object({
  city: z.string(),
  from: placeSchema,
  to: placeSchema,
  leaveBy: z.string().describe("From a station, when to be on the first platform"),
  arriveBy: z.string(),
  confidence: z.number(),
  allowMinutes: z.number(),
  typicalMinutes: z.number().describe("The median journey, with its waits and walks"),
  walkMinutes: z.object({ before: z.int(), after: z.int() }).describe("Included in the times"),
  route: z.array(z.object({
    lines: z.array(z.string()).describe("Take the first of these that goes there"),
    from: placeSchema,
    to: placeSchema,
    changeSeconds: z.int().describe("Needed before boarding"),
  })),
  evidence: z.object({
    days: z.int(),
    kind: z.enum(["weekday", "weekend"]),
    from: z.string(),
    to: z.string(),
    heldOnDays: z.int().describe("Days on which leaving at this time was in time"),
    closedDays: z.int().describe(
      "Left out, since nothing ran this way for hours, as in planned work",
    ),
    worstDays: z.array(dayResultSchema).describe("The latest of the days that were late"),
    results: z.array(dayResultSchema).describe("Every day, in order"),
  }),
  incidents: z.array(incidentSchema).describe("Notices for the route at that time"),
  hasPassed: z.boolean().describe("The time to leave has gone, though the deadline has not"),
  isClosed: z.boolean().describe("A notice closes this route then, so the advice does not hold"),
  lineLabels: lineLabelsSchema,
  ...notesShape,
});

export type Service = z.infer<typeof serviceSchema>;
export type ServiceHistory = z.infer<typeof serviceHistorySchema>;
export type LeaveAdvice = z.infer<typeof leaveAdviceSchema>;
