import { z } from "zod";
import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import type { Catalog, DatasetChoice } from "../../otp/ingest/catalog.ts";
import { asCsv } from "../../otp/measure/as-csv.ts";
import { breakDown } from "../../otp/measure/breakdown.ts";
import { brief, daysForBriefing } from "../../otp/measure/briefing/briefing.ts";
import { ask, type Filter } from "../../otp/measure/filter.ts";
import { listLateTrips } from "../../otp/measure/late-trips.ts";
import { listDatasets } from "../../otp/measure/list-datasets.ts";
import { reportQuality } from "../../otp/measure/quality-report.ts";
import { rankRoutes } from "../../otp/measure/ranking.ts";
import {
  breakdownSchema,
  briefingSchema,
  byStopSchema,
  datasetsSchema,
  GROUPINGS,
  lateTripsSchema,
  qualityReportSchema,
  rankingSchema,
  SHOWN,
  summarySchema,
} from "../../otp/measure/schemas/answers.ts";
import {
  DEFAULT_EARLY_MINUTES,
  DEFAULT_LATE_MINUTES,
  DEFAULT_THRESHOLD_MINUTES,
  SMALL_SAMPLE,
} from "../../otp/measure/schemas/parts.ts";
import type { Selection } from "../../otp/measure/selection.ts";
import { byStop } from "../../otp/measure/stops/by-stop.ts";
import { summarize } from "../../otp/measure/summary.ts";
import { limit, paging, text } from "../arguments.ts";
import { type Tool, toolsUsing } from "../tool.ts";

export interface OtpContext {
  /** Those that this caller may read. */
  datasets: Catalog;
}

const tool = toolsUsing<OtpContext>();

const name = z.string().max(200);
const path = z.string().max(4096);

function minutes(description: string): z.ZodOptional<z.ZodNumber> {
  return z.number().min(0).max(1440).describe(description).optional();
}

// Six tools repeat these, so each word costs six times over.
const filter = {
  dataset: text("An id from list_datasets").optional(),
  route: text('As people say it: "Route 12", "12". Omit for all').optional(),
  routes: z.array(name).max(100).optional(),
  vehicle: name.optional(),
  direction: name.optional(),
  depot: name.optional(),
  driver: name.optional(),
  from: text("First service date, YYYY-MM-DD").optional(),
  to: text("Last service date").optional(),
  days: z.enum(["weekday", "weekend"]).optional(),
  exclude_dates: z.array(name).max(400).optional(),
  from_time: text("Earliest scheduled start, HH:MM").optional(),
  to_time: text("Latest, inclusive").optional(),
  measure_on: z.enum(["arrival", "departure"]).optional(),
  late_threshold_min: minutes(`A trip is late over this; default ${DEFAULT_THRESHOLD_MINUTES}`),
  window_early_min: minutes(`For timepoints; default ${DEFAULT_EARLY_MINUTES}`),
  window_late_min: minutes(`Default ${DEFAULT_LATE_MINUTES}`),
  file: path.describe("A local export's path; not over HTTP").optional(),
  profile: z.looseObject({}).describe("Describes the export; an error drafts one").optional(),
  gtfs: z.union([path, z.array(path).max(50)]).describe(
    "The timetable: a zip's path or URL, or a city's code",
  ).optional(),
  format: z.enum(["json", "csv"]).optional(),
};

type Arguments = Filter & DatasetChoice & { format?: "json" | "csv" };

/** A tool's `run`, from what it makes of the selected trips. `list` is what its CSV holds. */
function onSelection<Args extends Arguments, Output extends z.ZodObject>(
  output: Output,
  list: keyof z.output<Output> & string,
  answer: (
    selection: Selection,
    args: Args,
  ) => Promise<Result<z.output<Output>>>,
): (args: Args, context: OtpContext, work: Work) => Promise<Result<z.output<Output>>> {
  return async (args, { datasets }, work) => {
    const dataset = await datasets.open(args, work);
    if (!dataset.ok) return dataset;

    const result = await ask(
      datasets.engine,
      dataset.value,
      args,
      work,
      (selection) => answer(selection, args),
    );
    if (!result.ok || args.format !== "csv") return result;
    return ok({ ...result.value, csv: asCsv(result.value[list] as unknown[], output.shape[list]) });
  };
}

export const otpTools: Tool<OtpContext>[] = [
  tool({
    name: "route_otp_summary",
    title: "On-time summary",
    description:
      'Use for "was Route 12 late this week?", "did we run what we promised?" and "did we meet ' +
      "the contract?\", from an operator's export: late and missing trips, delays and " +
      "timepoints, in all and by day. Quote its rule, period and number of valid trips. For a " +
      "city's trains, use get_service_history.",
    openWorld: false,
    input: z.object(filter),
    output: summarySchema,
    run: onSelection(
      summarySchema,
      "by_day",
      async (selection) => ok(await summarize(selection)),
    ),
  }),
  tool({
    name: "list_late_trips",
    title: "Late trips",
    description:
      'Use for "which trips?": the evidence for a figure, worst first, each with its times and ' +
      "its line in the export. show lists early, missing or cancelled ones. For totals, use " +
      "route_otp_summary.",
    openWorld: false,
    input: z.object({ ...filter, show: z.enum(SHOWN).optional(), ...paging }),
    output: lateTripsSchema,
    run: onSelection(
      lateTripsSchema,
      "trips",
      (selection, args) => listLateTrips(selection, args),
    ),
  }),
  tool({
    name: "data_quality_report",
    title: "Data quality report",
    description:
      "Use before defending a figure, or when counts look short: rows set aside and why, faulty " +
      "devices, duplicates, watched vehicles and the columns read. Trips that are in no row " +
      "are in list_late_trips, as missing.",
    openWorld: false,
    input: z.object({ ...filter, ...paging }),
    output: qualityReportSchema,
    run: onSelection(
      qualityReportSchema,
      "quarantined",
      async (selection, args) => ok(await reportQuality(selection, args)),
    ),
  }),
  tool({
    name: "rank_routes",
    title: "Worst routes",
    description:
      'Use for "which routes need attention?": worst first by the late share that the evidence ' +
      "supports, and whether each is late day after day. Mind scored_pct. To rank by vehicle, " +
      "driver or depot, use otp_breakdown.",
    openWorld: false,
    input: z.object({
      ...filter,
      rank_by: z.enum(["late_trips", "timepoints"]).optional(),
      min_trips: limit(`Valid trips needed for a rank; default ${SMALL_SAMPLE}`, 1_000_000),
      ...paging,
    }),
    output: rankingSchema,
    run: onSelection(
      rankingSchema,
      "routes",
      async (selection, args) => ok(await rankRoutes(selection, args)),
    ),
  }),
  tool({
    name: "otp_breakdown",
    title: "On-time breakdown",
    description:
      'Use for "when, or on whose trips, are we late?" and "is it the depot or the road?". With ' +
      "compare_from and compare_to, it tells whether a period is really better or worse. For " +
      "where along a route, use otp_by_stop.",
    openWorld: false,
    input: z.object({
      ...filter,
      by: z.enum(GROUPINGS),
      compare_from: text("First service date of a period to compare with").optional(),
      compare_to: name.optional(),
      ...paging,
    }),
    output: breakdownSchema,
    run: onSelection(
      breakdownSchema,
      "groups",
      breakDown,
    ),
  }),
  tool({
    name: "otp_by_stop",
    title: "On time by stop",
    description:
      'Use for "where does this route lose its time?": one route\'s punctuality, running times, ' +
      "waits and bunching, stop by stop. For a dataset without stops, use otp_breakdown.",
    openWorld: false,
    input: z.object({ ...filter, ...paging }),
    output: byStopSchema,
    run: onSelection(
      byStopSchema,
      "stops",
      (selection, args) => byStop(selection, args),
    ),
  }),
  tool({
    name: "otp_briefing",
    title: "Operations briefing",
    description:
      'Use for "what went wrong yesterday?": the few things that were out of the ordinary ' +
      "against the four weeks before, each with the call that shows it. The last day with data " +
      "by default. For one figure, use route_otp_summary.",
    openWorld: false,
    input: z.object(filter).pick({
      dataset: true,
      route: true,
      from: true,
      to: true,
      file: true,
      profile: true,
      gtfs: true,
    }),
    output: briefingSchema,
    async run(args, { datasets }, work) {
      const dataset = await datasets.open(args, work, daysForBriefing(args));
      return dataset.ok
        ? await ask(
          datasets.engine,
          dataset.value,
          args,
          work,
          (selection) => brief(selection, args),
        )
        : dataset;
    },
  }),
  tool({
    name: "list_datasets",
    title: "On-time datasets",
    description:
      "Use to find the dataset that the other on-time tools take: the exports and recorded " +
      "cities that this user may read, and their dates. For riders' cities, use find_city.",
    openWorld: false,
    input: z.object({}),
    output: datasetsSchema,
    async run(_args, { datasets }, work) {
      return ok(await listDatasets(await datasets.list(), work));
    },
  }),
];
