/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { ByStop } from "../../../../otp/measure/schemas/answers.ts";
import { OnlyAPart } from "../../parts/lists.tsx";
import { Table } from "../../parts/table.tsx";
import { TakeAway } from "../../parts/take-away.tsx";
import { view } from "../../view.ts";
import { dotted, figure, signed } from "../../wording.ts";
import { NoValidTrips, TRIP_FILTERS } from "./scores.tsx";
import { Shares, SharesKey } from "./timepoints.tsx";

/** So that a route that keeps time is not stretched to look as if it did not. */
const LEAST_RANGE_MINUTES = 5;

type Stop = ByStop["stops"][number];

/** Where a delay lies across the plot, from 0 to 100. */
type Scale = (minutes: number) => number;

export const byStop = view<ByStop>({
  tool: "otp_by_stop",
  mark: "worst_segment",
  pages: "stops",
  topic: "On time by stop",
  filters: TRIP_FILTERS.filter((name) => name !== "route"),
  title: ({ route_id }) => `${route_id}, stop by stop`,
  body({ stops, worst_segment: worst, timepoints, nextOffset }) {
    if (stops.length === 0) return <NoValidTrips />;
    const delays = stops.flatMap(({ median_delay_min }) => median_delay_min ?? []);
    const least = Math.min(0, ...delays);
    const range = Math.max(LEAST_RANGE_MINUTES, Math.max(0, ...delays) - least);
    const scale: Scale = (minutes) => 100 * (minutes - least) / range;
    const isWorst = (stop: Stop): boolean =>
      stop.direction === worst?.direction && stop.stop === worst.to &&
      stop.previous_stop === worst.from;
    return (
      <>
        <section class="headline">
          <p class="share">
            <b>{figure(timepoints.on_time_pct, "%")}</b> on time
          </p>
          <div class="grow">
            {worst && (
              <p>
                Most time is lost <strong>from {worst.from} to {worst.to}</strong>:{" "}
                {signed(worst.median_loss_min, "\u00a0min")}
              </p>
            )}
            <Shares of={timepoints} />
            <p class="small">
              Of {figure(timepoints.visits)} timed visits, {figure(timepoints.early)} were early and
              {" "}
              {figure(timepoints.late)} late
            </p>
          </div>
        </section>
        {[...Map.groupBy(stops, ({ direction }) => direction)].map(([direction, along]) => (
          <section key={direction}>
            <h2>Direction: {direction}</h2>
            <ol class="profile">
              <li class="small" aria-hidden="true">
                <span>Stop</span>
                <span class="wide">Median delay (min)</span>
                <span class="wide">On time</span>
              </li>
              {along.map((stop, at) => (
                <StopRow
                  key={at}
                  stop={stop}
                  around={[along[at - 1], along[at + 1]]}
                  scale={scale}
                  isWorst={isWorst(stop)}
                />
              ))}
            </ol>
            <SharesKey />
          </section>
        ))}
        <OnlyAPart list="stops" nextOffset={nextOffset} of="the route" />
        <TakeAway name="on-time-by-stop" list="stops" rows={stops} />
        <details class="panel">
          <summary>
            <strong class="grow">Running times and waits</strong>
          </summary>
          <RunsAndWaits stops={stops} />
        </details>
      </>
    );
  },
});

interface RowProps {
  stop: Stop;
  /** The stops before and after. */
  around: (Stop | undefined)[];
  scale: Scale;
  isWorst: boolean;
}

/** Each row draws the line halfway to its neighbours, so rows of any height join up. */
function StopRow({ stop, around, scale, isWorst }: RowProps): JSX.Element {
  const delay = stop.median_delay_min;
  return (
    <li class={isWorst ? "worst" : undefined}>
      <span class="label">
        {stop.stop}
        {isWorst && (
          <strong class="small">{signed(stop.median_loss_min, " min")} to get here</strong>
        )}
      </span>
      <span class="delay" aria-hidden="true">
        <svg viewBox="0 0 100 2" preserveAspectRatio="none">
          <path class="zero" d={`M${scale(0)} 0v2`} />
          {delay !== null && around.map((other, side) => {
            const theirs = other?.median_delay_min ?? null;
            if (theirs === null) return null;
            const [here, halfway, edge] = [scale(delay), scale((delay + theirs) / 2), 2 * side];
            return (
              <g key={side}>
                <path class="area" d={`M${scale(0)} 1H${here}L${halfway} ${edge}H${scale(0)}z`} />
                <path d={`M${here} 1L${halfway} ${edge}`} />
              </g>
            );
          })}
        </svg>
        {delay !== null && <i style={{ left: `${scale(delay)}%` }} />}
      </span>
      <span class="value">
        {signed(delay)}
        <span class="unseen">min median delay</span>
      </span>
      <Shares of={stop.timepoints} />
      <span class="value">
        {figure(stop.timepoints.on_time_pct, "%")}
        <span class="unseen">on time</span>
      </span>
    </li>
  );
}

function RunsAndWaits({ stops }: { stops: Stop[] }): JSX.Element {
  const cell = (minutes: number | null, note: string): JSX.Element => (
    <>
      {figure(minutes, " min")}
      {minutes !== null && <p class="small">{note}</p>}
    </>
  );
  return (
    <Table
      name="running-times-and-waits"
      list="stops"
      rows={stops}
      columns={{
        "Stop": ({ stop, direction }) => (
          <>
            <strong>{stop}</strong>
            <p class="small">{direction}</p>
          </>
        ),
        "Run to here": (stop) =>
          cell(
            stop.median_run_min,
            dotted(
              `planned ${figure(stop.scheduled_run_min)}`,
              `85% within ${figure(stop.p85_run_min)}`,
            ),
          ),
        "Mean wait": (stop) =>
          cell(stop.mean_wait_min, `${signed(stop.excess_wait_min)} against the timetable`),
        "Bunched": (stop) => figure(stop.bunched_pct, "%"),
      }}
    />
  );
}
