import { z } from "zod";
import { warningsSchema } from "../../../domain/warning.ts";
import { nextOffsetSchema } from "../../../lib/page.ts";
import { REASONS } from "../../store/faults.ts";
import {
  countsSchema,
  figure,
  headerSchema,
  intervalSchema,
  optionalText,
  periodSchema,
  scoreSchema,
  sourceSchema,
  timepointsSchema,
} from "./parts.ts";

export const GROUPINGS = [
  "day",
  "week",
  "weekday",
  "hour",
  "vehicle",
  "month",
  "route",
  "direction",
  "depot",
  "driver",
] as const;
export type Grouping = typeof GROUPINGS[number];

export const SHOWN = ["late", "early", "missing", "cancelled"] as const;

export const MOST_TRIP_IDS = 20;

export const summarySchema = z.object({
  route_id: z.string().nullable().describe("Null for the whole network"),
  route_label: z.string().nullable(),
  ...countsSchema.shape,
  ...scoreSchema.shape,
  by_day: z.array(z.object({ date: z.string(), ...scoreSchema.shape })),
  contract: z.object({
    name: optionalText,
    met: z.boolean().nullable(),
    pct: figure,
    target_pct: figure,
    on_time: z.int(),
    counted: z.int(),
    text: z.string(),
  }).nullable().describe("By the profile's rule, whatever this question's"),
  late_trips_by_threshold: z.array(z.object({ minutes: z.number(), late_trips: z.int() }))
    .describe("How far the verdict depends on where late begins"),
  ...headerSchema.shape,
});

const lateTripSchema = z.object({
  trip_id: z.string(),
  service_date: optionalText,
  route_id: optionalText,
  vehicle: optionalText,
  scheduled_departure: optionalText,
  actual_departure: optionalText,
  scheduled_arrival: optionalText,
  actual_arrival: optionalText,
  arrival_delay_min: z.number().nullable(),
  departure_delay_min: z.number().nullable(),
  source: sourceSchema,
});

export const lateTripsSchema = z.object({
  valid_trips: z.int(),
  late_trips: z.int().describe("In all, not only on this page"),
  show: z.enum(SHOWN),
  total: z.int().describe("Of that kind"),
  trips: z.array(lateTripSchema).describe("Worst first; null is a value that the export lacks"),
  nextOffset: nextOffsetSchema,
  ...headerSchema.shape,
});

export const qualityReportSchema = z.object({
  ...countsSchema.shape,
  by_reason: z.array(z.object({ reason: z.enum(REASONS), trips: z.int() }))
    .describe("A trip may have several reasons"),
  by_device: z.array(
    z.object({
      device: optionalText,
      vehicle: optionalText,
      quarantined_trips: z.int(),
      total_trips: z.int(),
    }),
  ).describe("Devices with quarantined trips, most first; vehicles, where no device is named"),
  quarantined: z.array(z.object({
    trip_id: z.string(),
    route_id: optionalText,
    vehicle: optionalText,
    reasons: z.array(z.enum(REASONS)),
    detail: z.string(),
    source: sourceSchema,
  })),
  nextOffset: nextOffsetSchema,
  suspected_duplicates: z.array(z.object({ trip_ids: z.array(z.string()) }))
    .describe("Valid trips that are alike but for the id; each is counted"),
  overlapping_trips: z.int().describe("Valid trips whose vehicle was also on another; counted"),
  policy_notes: z.array(z.object({
    vehicle: z.string(),
    valid_trips: z.int(),
    late_trips: z.int(),
    late_trip_ids: z.array(z.string()).describe(`The worst ${MOST_TRIP_IDS} at most`),
    question: z.string(),
  })).describe("Watched vehicles under the ordinary rule, with a question for the manager"),
  columns_read: z.array(z.object({ field: z.string(), header: z.string() }))
    .describe("Which of the export's columns was taken for what"),
  ...headerSchema.shape,
});

const routeShape = { route_id: z.string(), ...scoreSchema.shape, cancelled_trips: z.int() };

export const rankingSchema = z.object({
  routes: z.array(z.object({
    rank: z.int(),
    ...routeShape,
    bad_days: z.int().describe("Days on which that share was above the network's"),
    days: z.int(),
    holds_without_worst_day: z.boolean().describe("Still above the network without that day"),
  })).describe("Worst first, by the low end of the interval for the share that rank_by names"),
  nextOffset: nextOffsetSchema,
  too_few_trips: z.array(z.object(routeShape)),
  total_routes: z.int(),
  valid_trips: z.int(),
  network_late_pct: z.number().nullable(),
  rank_by: z.enum(["late_trips", "timepoints"]),
  network_timepoints: timepointsSchema,
  ...headerSchema.shape,
});

export const breakdownSchema = z.object({
  route_id: z.string().nullable().describe("Null for the whole network"),
  by: z.enum(GROUPINGS),
  ...scoreSchema.shape,
  groups: z.array(
    z.object({
      key: z.string(),
      ...scoreSchema.shape,
      scheduled_run_min: figure.describe("End to end, like the next two"),
      median_run_min: figure,
      p85_run_min: figure,
    }),
  )
    .describe("A week's key is its Monday; an hour is that of the scheduled departure"),
  nextOffset: nextOffsetSchema,
  cause: z.object({
    median_departure_delay_min: figure.describe("Lost before leaving: look at the depot"),
    median_en_route_loss_min: figure.describe("Lost on the way: look at the road or the timetable"),
    early_departures: z.int().nullable().describe("Trips that left over a minute early"),
    late_trips_departure_delay_min: figure.describe(
      "Median over the late trips: judge by these two",
    ),
    late_trips_en_route_loss_min: figure,
  }).describe("Null where the export lacks the times"),
  comparison: z.object({
    period: periodSchema,
    ...scoreSchema.shape,
    change_pct_points: figure.describe(
      "This period's late_pct minus that one's; positive is worse",
    ),
    change_interval: intervalSchema.describe("95%, going by how much days differ"),
    distinguishable: z.boolean().describe("Whether that interval leaves out zero"),
    timepoints_change_pct_points: figure.describe("In the share not on time; positive is worse"),
    timepoints_distinguishable: z.boolean(),
  }).nullable(),
  ...headerSchema.shape,
});

export const byStopSchema = z.object({
  route_id: z.string(),
  stops: z.array(z.object({
    stop: z.string(),
    direction: z.string(),
    timepoints: timepointsSchema,
    median_delay_min: figure,
    previous_stop: optionalText.describe("Where the running times and the loss are counted from"),
    scheduled_run_min: figure,
    median_run_min: figure,
    p85_run_min: figure.describe("A running time that 85% of trips kept"),
    median_loss_min: figure.describe("Delay added since the previous stop"),
    median_dwell_min: figure,
    median_moving_min: figure.describe("From leaving the previous stop to arriving"),
    scheduled_gap_min: figure,
    mean_wait_min: figure.describe("Of a rider who comes at random"),
    excess_wait_min: figure.describe("Over what that rider would wait if all ran to time"),
    closed_pct: figure.describe(
      "Scheduled hours lost to headways of over 3 hours, which the waits leave out",
    ),
    bunched_pct: figure.describe("Headways of at most half the scheduled one"),
  })).describe("In running order, one direction after another"),
  nextOffset: nextOffsetSchema,
  worst_segment: z.object({
    from: z.string(),
    to: z.string(),
    direction: z.string(),
    median_loss_min: z.number(),
  }).nullable().describe("Null when no segment loses time"),
  timepoints: timepointsSchema,
  ...headerSchema.shape,
});

export const briefingSchema = z.object({
  summary: z.string(),
  usual_period: periodSchema,
  overall: scoreSchema,
  usual: scoreSchema.nullable().describe("On days of the same kind in the four weeks before"),
  findings: z.array(z.object({
    kind: z.enum(["late", "early", "missing", "gap", "slow", "no_data", "better"]),
    route_id: optionalText,
    date: z.string(),
    stop: optionalText,
    text: z.string(),
    evidence: z.object({ tool: z.string(), arguments: z.record(z.string(), z.unknown()) }).describe(
      "The call that shows it",
    ),
  })).describe("What was out of the ordinary; the one that touched most service first"),
  ...headerSchema.shape,
});

export const datasetsSchema = z.object({
  datasets: z.array(z.object({
    id: z.string().describe("Pass as dataset"),
    name: z.string(),
    kind: z.enum(["export", "history"]),
    is_sample: z.boolean(),
    period: periodSchema,
    has_stops: z.boolean().describe("Whether otp_by_stop can be asked of it"),
  })),
  warnings: warningsSchema,
});

export type Summary = z.infer<typeof summarySchema>;
export type LateTrip = z.infer<typeof lateTripSchema>;
export type LateTrips = z.infer<typeof lateTripsSchema>;
export type QualityReport = z.infer<typeof qualityReportSchema>;
export type Ranking = z.infer<typeof rankingSchema>;
export type Breakdown = z.infer<typeof breakdownSchema>;
export type ByStop = z.infer<typeof byStopSchema>;
export type Briefing = z.infer<typeof briefingSchema>;
export type Datasets = z.infer<typeof datasetsSchema>;
