import { z } from "zod";
import { footnotesSchema, warningsSchema } from "../../../domain/warning.ts";
import { DEFAULT_WINDOW } from "../../store/dataset.ts";

export const DEFAULT_THRESHOLD_MINUTES = 10;
export const DEFAULT_EARLY_MINUTES = DEFAULT_WINDOW.early / 60;
export const DEFAULT_LATE_MINUTES = DEFAULT_WINDOW.late / 60;
/** Fewer valid trips than this say little. */
export const SMALL_SAMPLE = 5;

export const figure = z.number().nullable();
export const optionalText = z.string().nullable();
export const intervalSchema = z.array(z.number()).length(2).nullable();

export const sourceSchema = z.object({ file: z.string(), line: z.int() })
  .describe("Where the row is in the export");

export const periodSchema = z.object({ from: optionalText, to: optionalText })
  .describe("Service dates, inclusive; null when the export has no dates");

export const timepointsSchema = z.object({
  visits: z.int(),
  early: z.int(),
  late: z.int(),
  on_time_pct: figure,
}).describe("Stop visits, judged by the rule's window");

export const scoreSchema = z.object({
  valid_trips: z.int(),
  late_trips: z.int(),
  late_pct: figure.describe("0 to 100; null, like the other figures, when no trip is valid"),
  on_time_pct: figure,
  late_pct_interval: intervalSchema.describe("Low and high end of the Wilson 95% interval"),
  median_delay_min: figure,
  p90_delay_min: figure,
  max_delay_min: figure,
  small_sample: z.boolean().describe(`Under ${SMALL_SAMPLE} valid trips`),
  scored_pct: figure.describe("Valid trips, of all but duplicates"),
  passenger_late_pct: figure.describe("Passengers who were on a late trip"),
  timepoints: timepointsSchema,
  scheduled_trips: z.int().nullable().describe("Null, like the next two, without a timetable"),
  missing_trips: z.int().nullable().describe("Scheduled, and in no row"),
  delivered_pct: figure.describe("Scheduled trips that were neither missing nor cancelled"),
});

export const countsSchema = z.object({
  total_trips: z.int().describe("Valid, quarantined, cancelled and duplicate trips add up to this"),
  valid_trips: z.int(),
  quarantined_trips: z.int(),
  cancelled_trips: z.int(),
  duplicate_trips: z.int(),
});

export const headerSchema = z.object({
  dataset: z.object({ id: z.string(), name: z.string(), is_sample: z.boolean() }),
  period: periodSchema,
  filter: z.record(z.string(), z.union([z.string(), z.array(z.string())])).describe(
    "The filters that were applied",
  ),
  days_without_data: z.array(z.string()).describe("Days of the period with no rows at all"),
  rule: z.object({
    late_threshold_min: z.number(),
    measured_on: z.enum(["arrival", "departure"]),
    window_early_min: z.number(),
    window_late_min: z.number(),
    text: z.string(),
  }),
  warnings: warningsSchema,
  footnotes: footnotesSchema,
  csv: z.string().optional().describe('With format "csv": the main list, for a spreadsheet'),
});

export type Timepoints = z.infer<typeof timepointsSchema>;
export type Score = z.infer<typeof scoreSchema>;
export type Counts = z.infer<typeof countsSchema>;
export type Header = z.infer<typeof headerSchema>;
