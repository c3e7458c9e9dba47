/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { Service, ServiceHistory } from "../../../../history/schemas.ts";
import { listed } from "../../../../lib/wording.ts";
import { Figures } from "../../parts/figures.tsx";
import { Badges, fullName, lookOf } from "../../parts/lines.tsx";
import { Folded, Paged } from "../../parts/lists.tsx";
import { Message } from "../../parts/message.tsx";
import { Table } from "../../parts/table.tsx";
import { TakeAway } from "../../parts/take-away.tsx";
import { view } from "../../view.ts";
import { capitalised, dayOf, dotted, figure, momentOf, periodOf } from "../../wording.ts";
import { wallTime } from "./coverage-gaps.ts";
import {
  MOSTLY_RECORDED_PCT,
  MUCH_CLOSED_PCT,
  SlowSegments,
  WaitsCompared,
  WaitsOverTime,
} from "./waits.tsx";

const DAY_MS = 86_400_000;

const MOST_BADGES = 8;

const UNKNOWN = "too little history to compare";
const VERDICTS = { better: "shorter than", usual: "as", worse: "longer than" };

export const serviceHistory = view<ServiceHistory>({
  tool: "get_service_history",
  mark: "verdict",
  pages: "groups",
  topic: "What really ran",
  filters: ["direction", "days", "fromTime", "toTime"],
  title: headline,
  recorded: ({ period }) => period,
  body(history) {
    const { by, groups, totalGroups, nextOffset, coverage } = history;
    if (coverage.recordedPct === 0) return <CoverageGaps history={history} />;
    return (
      <>
        {by === "segment"
          ? <Badges lines={history.lines.slice(0, MOST_BADGES)} />
          : <Overall history={history} />}
        <Paged
          shown={groups.length}
          total={totalGroups}
          nextOffset={nextOffset}
          empty={<Message icon="search" title="No departure was seen" />}
        >
          {by === "day" || by === "hour"
            ? <WaitsOverTime history={history} />
            : by === "segment"
            ? <SlowSegments history={history} />
            : <WaitsCompared history={history} />}
        </Paged>
        {by === "segment" && <TakeAway name="running-times" list="groups" rows={groups} />}
        {history.usual && (
          <p class="small key">
            “Usual” means the like days and hours of {periodOf(history.usualPeriod)}.
          </p>
        )}
        <OtherFigures overall={history.overall} />
        {coverage.gaps.length > 0 && <CoverageGaps history={history} />}
        {groups.length > 0 && by !== "segment" && <Details history={history} />}
      </>
    );
  },
});

/** What the waits leave out comes before the verdict. */
function headline(
  history: ServiceHistory,
): string {
  const { by, groups, verdict, verdictReason, overall: { closedPct }, coverage: { recordedPct } } =
    history;
  const usual = history.isUsualChosen ? `on ${periodOf(history.usualPeriod)}` : "usual";
  if (recordedPct === 0) return "Nothing was recorded";
  const parts = [
    recordedPct < MOSTLY_RECORDED_PCT && `only ${recordedPct}% was recorded`,
    (closedPct ?? 0) >= MUCH_CLOSED_PCT && `closures took ${closedPct}% of platform hours`,
    by === "segment"
      ? slowestOf(groups, usual)
      : verdictReason === "closures"
      ? `more was closed than ${usual}`
      : verdict === "unknown"
      ? UNKNOWN
      : `waits were ${VERDICTS[verdict]} ${usual}`,
  ];
  return capitalised(parts.filter(Boolean).join("; "));
}

/** Segments come with the most time lost first. */
function slowestOf([first]: ServiceHistory["groups"], usual: string): string {
  const { name, runMinutes, usualRunMinutes } = first ?? {};
  if (typeof runMinutes !== "number" || typeof usualRunMinutes !== "number") {
    return UNKNOWN;
  }
  return runMinutes > usualRunMinutes
    ? `most time was lost from ${name}`
    : `no stretch was slower than ${usual}`;
}

function Overall(
  { history: { overall, usual, lines, station } }: { history: ServiceHistory },
): JSX.Element {
  return (
    <section class="headline">
      <p class="share">
        <b>{figure(overall.meanWaitMinutes)}</b> min mean wait
      </p>
      <div class="grow">
        <p class="lead">
          {lines.length > MOST_BADGES ? `${lines.length} lines` : <Badges lines={lines} />}
          {station && <strong>at {station.name}</strong>}
        </p>
        <p class="small">
          {dotted(
            usual ? `Usually ${figure(usual.meanWaitMinutes, " min")}` : "The usual is unknown",
            overall.anyLineWaitMinutes !== null && lines.length > 1 &&
              `${overall.anyLineWaitMinutes} min for the first of any`,
            overall.scheduledWaitMinutes !== null &&
              `timetable ${overall.scheduledWaitMinutes} min`,
          )}
        </p>
      </div>
    </section>
  );
}

function gapOf({ longestGapMinutes }: Service): string {
  return figure(longestGapMinutes, " min");
}

function OtherFigures({ overall }: { overall: Service }): JSX.Element {
  return (
    <Figures
      of={{
        "9 in 10 wait under": figure(overall.p90WaitMinutes, " min"),
        "Longest gap": gapOf(overall),
        "Trips seen": figure(overall.trips),
        ...overall.deliveredPct !== null &&
          { [`Of ${figure(overall.scheduledTrips)} scheduled`]: figure(overall.deliveredPct, "%") },
        ...typeof overall.predictionAccuracyPct === "number" &&
          { "Predictions that held": figure(overall.predictionAccuracyPct, "%") },
        ...overall.endToEndMinutes !== null &&
          { "End to end": figure(overall.endToEndMinutes, " min") },
        ...overall.onTimePct !== null &&
          { "On time (unofficial)": figure(overall.onTimePct, "%") },
      }}
    />
  );
}

/** The period as a strip, with each coverage gap where it falls. */
function CoverageGaps(
  { history: { period, coverage, lineLabels } }: { history: ServiceHistory },
): JSX.Element {
  const start = wallTime(period.from);
  const anyTime = coverage.gaps.at(-1)?.to ?? period.to;
  const now = Date.now() + wallTime(anyTime) - Date.parse(anyTime);
  // The rest of today is neither recorded nor a coverage gap.
  const end = Math.max(
    Math.min(wallTime(period.to) + DAY_MS, now),
    ...coverage.gaps.map(({ to }) => wallTime(to)),
  );
  const percent = (ms: number): string => `${100 * ms / (end - start)}%`;
  const namesOf = (lines: string[]): string =>
    listed(lines.map((line) => fullName(lookOf(line, lineLabels))));
  return (
    <section>
      <h2>Gaps in the record, not in the service</h2>
      <div class={coverage.recordedPct === 0 ? "record unrecorded" : "record"} aria-hidden="true">
        {coverage.gaps.map(({ from, to }, index) => (
          <i
            key={index}
            class="unrecorded"
            style={{
              left: percent(wallTime(from) - start),
              width: percent(wallTime(to) - wallTime(from)),
            }}
          />
        ))}
      </div>
      <p class="ends small" aria-hidden="true">
        <span>{dayOf(period.from)}</span>
        <span>{dayOf(period.to)}</span>
      </p>
      <Folded items={coverage.gaps} first={2}>
        {(shown) => (
          <ul class="small key">
            {shown.map(({ from, to, lines }, index) => (
              <li key={index}>
                {dotted(
                  `Not recorded: ${momentOf(from)} to ${momentOf(to)}`,
                  lines && namesOf(lines),
                )}
              </li>
            ))}
          </ul>
        )}
      </Folded>
    </section>
  );
}

function Details({ history: { by, groups } }: { history: ServiceHistory }): JSX.Element {
  return (
    <details class="panel">
      <summary>
        <strong class="grow">Each {by}</strong>
      </summary>
      <Table
        name={`service-by-${by}`}
        list="groups"
        rows={groups}
        columns={{
          [capitalised(by)]: ({ key, name }) => {
            if (by === "line") return <Badges lines={[key]} />;
            return by === "day" ? dayOf(key) : name;
          },
          "Mean wait": (group) => (
            <>
              {figure(group.meanWaitMinutes, " min")}
              <p class="small">usually {figure(group.usualMeanWaitMinutes)}</p>
            </>
          ),
          "Longest gap": gapOf,
          "Recorded": ({ recordedPct, trips }) => (
            <>
              {figure(recordedPct, "%")}
              <p class="small">{figure(trips)} trips</p>
            </>
          ),
        }}
      />
    </details>
  );
}
