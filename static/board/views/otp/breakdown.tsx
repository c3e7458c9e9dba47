/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { Breakdown } from "../../../../otp/measure/schemas/answers.ts";
import { Figures } from "../../parts/figures.tsx";
import { OnlyAPart } from "../../parts/lists.tsx";
import { Tag } from "../../parts/tag.tsx";
import { view } from "../../view.ts";
import { dateOf, dayOf, figure, periodOf, signed } from "../../wording.ts";
import { Headline, NoValidTrips, ScoreChart, TRIP_FILTERS } from "./scores.tsx";

export const breakdown = view<Breakdown>({
  tool: "otp_breakdown",
  mark: "cause",
  pages: "groups",
  topic: "On-time breakdown",
  filters: TRIP_FILTERS.filter((name) => name !== "route"),
  title: ({ route_id, by }) => `${route_id ?? "Whole network"}, by ${by}`,
  body(breakdown) {
    const { by, groups, cause, nextOffset } = breakdown;
    if (breakdown.valid_trips === 0) return <NoValidTrips />;
    return (
      <>
        <Headline score={breakdown} />
        <Comparison breakdown={breakdown} />
        <ScoreChart
          title={by === "week" ? "By week, from its Monday" : `By ${by}`}
          rows={groups.map((group) => ({ label: labelOf(group.key, by), score: group }))}
          reference={{ share: breakdown.late_pct, of: "all of them" }}
          saveAs={`on-time-by-${by}`}
          list="groups"
        />
        <OnlyAPart list="groups" nextOffset={nextOffset} of="the chart" />
        <section>
          <h2>Where the time goes, in median minutes lost</h2>
          <Figures
            of={{
              "Late trips, before leaving": figure(cause.late_trips_departure_delay_min, " min"),
              "Late trips, on the way": figure(cause.late_trips_en_route_loss_min, " min"),
              "All trips, before leaving": figure(cause.median_departure_delay_min, " min"),
              "All trips, on the way": figure(cause.median_en_route_loss_min, " min"),
              "Trips that left early": figure(cause.early_departures),
            }}
          />
        </section>
      </>
    );
  },
});

function labelOf(key: string, by: Breakdown["by"]): string {
  if (by === "day") return dayOf(key);
  return by === "week" ? dateOf(key) : key;
}

function Comparison({ breakdown }: { breakdown: Breakdown }): JSX.Element | null {
  const { comparison } = breakdown;
  if (!comparison) return null;
  const { change_pct_points: change, change_interval: interval } = comparison;
  return (
    <>
      <ScoreChart
        title="Against the other period"
        rows={[breakdown, comparison].map((score) => ({ label: periodOf(score.period), score }))}
      />
      {change !== null && (
        <p class="lead">
          <ChangeTag breakdown={breakdown} comparison={comparison} />
          <span>
            <strong>{signed(change, " points")}</strong>
            {interval && ` (95% interval: ${interval.map((end) => signed(end)).join(" to ")})`}
          </span>
        </p>
      )}
    </>
  );
}

function ChangeTag(
  { breakdown, comparison }: {
    breakdown: Breakdown;
    comparison: NonNullable<Breakdown["comparison"]>;
  },
): JSX.Element {
  if (breakdown.small_sample || comparison.small_sample) {
    return <Tag icon="unknown">Too few trips to judge</Tag>;
  }
  if (!comparison.distinguishable) return <Tag icon="unknown">Could be chance</Tag>;
  if (comparison.change_pct_points! > 0) return <Tag tone="bad" icon="warning">Worse</Tag>;
  return <Tag tone="good" icon="check">Better</Tag>;
}
