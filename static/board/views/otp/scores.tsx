/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import type { Header, Score } from "../../../../otp/measure/schemas/parts.ts";
import { Bar } from "../../parts/bar.tsx";
import { Figures } from "../../parts/figures.tsx";
import { Folded } from "../../parts/lists.tsx";
import { Message } from "../../parts/message.tsx";
import { Tag } from "../../parts/tag.tsx";
import { TakeAway } from "../../parts/take-away.tsx";
import { dotted, figure } from "../../wording.ts";

/** The arguments that narrow an on-time answer without being repeated in every one. */
export const TRIP_FILTERS = [
  "route",
  "routes",
  "vehicle",
  "direction",
  "depot",
  "driver",
  "days",
  "exclude_dates",
  "from_time",
  "to_time",
];

const MOSTLY_SCORED_PCT = 90;
const SCALES = [10, 20, 50];

export function NoValidTrips(): JSX.Element {
  return (
    <Message icon="search" title="No valid trips to score">
      That is not the same as none being late.
    </Message>
  );
}

export function Headline({ score }: { score: Score & Header }): JSX.Element {
  const { late_threshold_min, measured_on } = score.rule;
  return (
    <>
      <section class="headline">
        <p class="share">
          <b>{figure(score.late_pct, "%")}</b> late
        </p>
        <div class="grow">
          <p class="lead">
            <span>
              <strong>{figure(score.late_trips)} of {figure(score.valid_trips)}</strong> valid trips
              {" "}
              {measured_on === "arrival" ? "arrived" : "left"} over {late_threshold_min} min late
            </span>
            {score.small_sample && <Tag tone="warn" icon="warning">Few trips</Tag>}
            {(score.scored_pct ?? 100) < MOSTLY_SCORED_PCT && (
              <Tag tone="warn" icon="unknown">
                Only {figure(score.scored_pct, "%")} of trips scored
              </Tag>
            )}
          </p>
          <ScoreBar score={score} scale={100} />
          <p class="small">95% interval: {intervalOf(score)}</p>
        </div>
      </section>
      <Figures
        of={{
          "On time": figure(score.on_time_pct, "%"),
          "Median delay": figure(score.median_delay_min, " min"),
          "90th percentile": figure(score.p90_delay_min, " min"),
          "Worst delay": figure(score.max_delay_min, " min"),
          ...score.timepoints?.visits > 0 &&
            { "Timepoints on time": figure(score.timepoints.on_time_pct, "%") },
          ...typeof score.passenger_late_pct === "number" &&
            { "Passengers late": figure(score.passenger_late_pct, "%") },
        }}
      />
    </>
  );
}

export interface ScoreRow {
  label: string;
  score: Score;
  note?: ComponentChildren;
}

interface ChartProps {
  title: string;
  rows: ScoreRow[];
  /** A share to compare every row with, and whose it is. */
  reference?: { share: number | null; of: string };
  /** Offers the rows' scores to a spreadsheet, as a file of this name. */
  saveAs?: string;
  list?: string;
}

/** Late shares as bars from zero, each with its interval. */
export function ScoreChart(
  { title, rows, reference, saveAs, list }: ChartProps,
): JSX.Element | null {
  if (rows.length === 0) return null;
  const highest = Math.max(
    reference?.share ?? 0,
    ...rows.map(({ score }) => score.late_pct_interval?.[1] ?? 0),
  );
  const scale = SCALES.find((end) => end >= highest) ?? 100;
  return (
    <section>
      <h2>{title}</h2>
      <Folded items={rows} first={14}>
        {(shown) => (
          <ul class="chart">
            {shown.map(({ label, score, note }, index) => (
              <li key={index}>
                <span class="label">{label}</span>
                <ScoreBar score={score} scale={scale} reference={reference?.share} />
                <span class="value">
                  <strong>{figure(score.late_pct, "%")}</strong>{" "}
                  <span class="small">
                    {figure(score.late_trips)} of {figure(score.valid_trips)}
                  </span>
                  <span class="unseen">
                    {dotted(
                      ` late, interval ${intervalOf(score)}`,
                      score.small_sample && "few trips",
                    )}
                  </span>
                </span>
                {note && <p class="note small">{note}</p>}
              </li>
            ))}
          </ul>
        )}
      </Folded>
      <p class="small key">
        {dotted(
          `Share late, 0 to ${scale}%`,
          "whisker: 95% interval",
          reference && `dashed: ${reference.of}, ${figure(reference.share, "%")}`,
          rows.some(({ score }) => score.small_sample) && "striped: few trips",
        )}
      </p>
      {saveAs && <TakeAway name={saveAs} list={list} rows={rows.map(({ score }) => score)} />}
    </section>
  );
}

function ScoreBar(
  { score, ...rest }: { score: Score; scale: number; reference?: number | null },
): JSX.Element {
  return (
    <Bar
      {...rest}
      value={score.late_pct}
      interval={score.late_pct_interval}
      isDoubtful={score.small_sample}
    />
  );
}

function intervalOf({ late_pct_interval }: Score): string {
  return late_pct_interval?.map((end) => figure(end, "%")).join(" to ") ?? "none";
}
