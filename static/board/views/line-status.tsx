/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../lib/wording.ts";
import type { LineStatus } from "../../../transit/answers/status/judge-line.ts";
import type { ServiceStatus } from "../../../transit/answers/status/line-status.ts";
import { hasBlindSpot } from "../blind-spots.ts";
import { Bar } from "../parts/bar.tsx";
import { Badge, Badges, useLineLook } from "../parts/lines.tsx";
import { FoldedCards } from "../parts/lists.tsx";
import { type Look, Tag } from "../parts/tag.tsx";
import { view } from "../view.ts";
import { dotted, figure } from "../wording.ts";

const STATUSES: Readonly<Record<LineStatus["status"], Look & { words: string }>> = {
  suspended: { words: "Suspended", tone: "bad", icon: "stop" },
  delays: { words: "Delays", tone: "bad", icon: "warning" },
  long_gaps: { words: "Long gaps", tone: "warn", icon: "clock" },
  service_change: { words: "Service change", tone: "warn", icon: "info" },
  unknown: { words: "Status unknown", tone: "warn", icon: "unknown" },
  good: { words: "Good service", tone: "good", icon: "check" },
  not_running: { words: "Not running now", icon: "pause" },
};

export const lineStatus = view<ServiceStatus>({
  tool: "get_line_status",
  mark: ["summary", "lines"],
  topic: "Line status",
  filters: ["line", "modes"],
  title: headline,
  body({ lines, summary }) {
    const gaps = lines.flatMap(({ directions }) => directions)
      .flatMap((way) => [way.medianGapMinutes ?? 0, way.scheduledGapMinutes ?? 0]);
    const scale = 1.1 * Math.max(0, ...gaps);
    return (
      <>
        {lines.length > 1 && <Overview lines={lines} />}
        <FoldedCards
          items={lines}
          first={3}
          card={(line) => <LineCard key={line.line} line={line} scale={scale} />}
        />
        {summary.medianGapMinutes !== null && (
          <p class="small">
            A bar is the usual gap now, and its upright mark is the timetable's. The median over all
            of them is {summary.medianGapMinutes} min.
          </p>
        )}
      </>
    );
  },
});

/** What is unknown comes first, then what is stopped, and only then what is good. */
function headline(status: ServiceStatus): string {
  const { lines, summary: { linesGood, linesRunning } } = status;
  if (lines.length === 1) return STATUSES[lines[0].status].words;
  const count = (wanted: LineStatus["status"]): number =>
    lines.filter((line) => line.status === wanted).length;
  const unknown = status.summary.linesUnknown ?? count("unknown");
  if (unknown > 0) return `Status unknown for ${counted(unknown, "line")}`;
  if (hasBlindSpot(status)) return "Status is partly unknown";
  const suspended = count("suspended") > 0 && `${counted(count("suspended"), "line")} suspended`;
  if (linesRunning === 0) return suspended || "No line is known to be running";
  const good = `service on ${linesGood} of ${counted(linesRunning, "running line")}`;
  return suspended ? `${suspended}; good ${good}` : `Good ${good}`;
}

function StatusTag({ status }: Pick<LineStatus, "status">): JSX.Element {
  const { words, ...look } = STATUSES[status];
  return <Tag {...look}>{words}</Tag>;
}

function Overview({ lines }: { lines: LineStatus[] }): JSX.Element {
  const groups = [...Map.groupBy(lines, ({ status }) => status)]
    .sort(([a], [b]) => Number(b === "unknown") - Number(a === "unknown"));
  return (
    <dl class="overview">
      {groups.map(([status, alike]) => (
        <div key={status}>
          <dt>
            <StatusTag status={status} />
          </dt>
          <dd>
            <Badges lines={alike.map(({ line }) => line)} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function LineCard({ line, scale }: { line: LineStatus; scale: number }): JSX.Element {
  const { colour } = useLineLook(line.line);
  const measured = line.directions.filter((way) => way.medianGapMinutes !== null);
  return (
    <li class={STATUSES[line.status].tone}>
      <div class="lead">
        <Badge line={line.line} />
        <span class="grow small">
          {dotted(
            line.trainsRunning !== null && `${line.trainsRunning} running`,
            Boolean(line.stalledTrains) && `${line.stalledTrains} stalled`,
          )}
        </span>
        <StatusTag status={line.status} />
      </div>
      {line.reasons.map((reason) => <p key={reason}>{reason}</p>)}
      {measured.length > 0 && (
        <div class="gaps">
          {measured.map((way, index) => (
            <div key={index}>
              <p class="lead">
                <span class="grow">To {way.toward}</span>
                <strong>every {way.medianGapMinutes} min</strong>
              </p>
              <Bar
                scale={scale}
                value={way.medianGapMinutes}
                reference={way.scheduledGapMinutes}
                colour={colour}
              />
              <p class="small">
                {dotted(
                  `Timetable ${figure(way.scheduledGapMinutes, " min")}`,
                  way.longestGapAt &&
                    `longest ${way.longestGapMinutes} min, at ${way.longestGapAt}`,
                )}
              </p>
            </div>
          ))}
        </div>
      )}
    </li>
  );
}
