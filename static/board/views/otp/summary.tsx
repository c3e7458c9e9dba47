/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { Summary } from "../../../../otp/measure/schemas/answers.ts";
import { view } from "../../view.ts";
import { dayOf } from "../../wording.ts";
import { CountChart, TripCounts } from "./counts.tsx";
import { askedIn, Promised, Verdict } from "./promised.tsx";
import { Headline, NoValidTrips, ScoreChart, TRIP_FILTERS } from "./scores.tsx";

export const summary = view<Summary>({
  tool: "route_otp_summary",
  mark: "by_day",
  topic: "On-time summary",
  filters: TRIP_FILTERS.filter((name) => name !== "route"),
  title: ({ route_label, route_id }) => route_label ?? route_id ?? "Whole network",
  body: (summary) =>
    summary.valid_trips === 0
      ? (
        <>
          <NoValidTrips />
          <Promised score={summary} asked={askedIn(summary)} />
          {summary.total_trips > 0 && <TripCounts counts={summary} />}
        </>
      )
      : (
        <>
          <Verdict contract={summary.contract} />
          <Headline score={summary} />
          <Promised score={summary} asked={askedIn(summary)} />
          <ScoreChart
            title="By day"
            saveAs="on-time-by-day"
            list="by_day"
            rows={summary.by_day.map((day) => ({ label: dayOf(day.date), score: day }))}
          />
          <div class="pair">
            <CountChart
              title="Late trips by other limits"
              outOf={summary.valid_trips}
              rows={summary.late_trips_by_threshold.map((
                limit,
              ) => [`Over ${limit.minutes} min`, limit.late_trips])}
            />
            <TripCounts counts={summary} />
          </div>
        </>
      ),
});
