/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { counted } from "../../../../lib/wording.ts";
import type { Ranking } from "../../../../otp/measure/schemas/answers.ts";
import type { Timepoints } from "../../../../otp/measure/schemas/parts.ts";
import { OnlyAPart } from "../../parts/lists.tsx";
import { TakeAway } from "../../parts/take-away.tsx";
import { view } from "../../view.ts";
import { dotted, figure } from "../../wording.ts";
import { NoValidTrips, ScoreChart, TRIP_FILTERS } from "./scores.tsx";
import { TimepointChart, type TimepointRow } from "./timepoints.tsx";

export const ranking = view<Ranking>({
  tool: "rank_routes",
  mark: "too_few_trips",
  pages: "routes",
  topic: "Worst routes",
  filters: [...TRIP_FILTERS, "min_trips"],
  title: ({ routes, total_routes }) =>
    `${routes.length} of ${counted(total_routes, "route")}, worst first`,
  body(
    {
      routes,
      too_few_trips,
      valid_trips,
      network_late_pct,
      rank_by,
      network_timepoints,
      nextOffset,
    },
  ) {
    if (valid_trips === 0) return <NoValidTrips />;
    const more = <OnlyAPart list="routes" nextOffset={nextOffset} of="the ranking" />;
    if (rank_by === "timepoints") {
      const row = (label: string, { timepoints }: { timepoints: Timepoints }): TimepointRow => ({
        label,
        timepoints,
      });
      return (
        <>
          <TimepointChart
            title="Ranked by timepoints missed"
            rows={[
              ...routes.map((route) => row(`${route.rank}. ${route.route_id}`, route)),
              { label: "Whole network", timepoints: network_timepoints },
            ]}
          />
          <TakeAway name="route-ranking" list="routes" rows={routes} />
          {more}
          <TimepointChart
            title="Too few trips to rank"
            rows={too_few_trips.map((route) => row(route.route_id, route))}
          />
        </>
      );
    }
    const reference = { share: network_late_pct, of: "the network" };
    const ranked = routes.map((route) => ({
      label: `${route.rank}. ${route.route_id}`,
      score: route,
      note: dotted(
        `Worse than the network on ${route.bad_days} of ${counted(route.days, "day")}`,
        route.holds_without_worst_day && "still worse without its worst day",
        route.cancelled_trips > 0 && `${figure(route.cancelled_trips)} cancelled`,
      ),
    }));
    const unranked = too_few_trips.map((route) => ({ label: route.route_id, score: route }));
    return (
      <>
        <ScoreChart
          title="Ranked by the low end of the interval"
          rows={ranked}
          saveAs="route-ranking"
          list="routes"
          reference={reference}
        />
        {more}
        <ScoreChart title="Too few trips to rank" rows={unranked} reference={reference} />
      </>
    );
  },
});
