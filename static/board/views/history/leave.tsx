/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { LeaveAdvice } from "../../../../history/schemas.ts";
import { counted } from "../../../../lib/wording.ts";
import { type Column, Columns } from "../../parts/columns.tsx";
import { Figures } from "../../parts/figures.tsx";
import { GoOn } from "../../parts/go-on.tsx";
import { Icon } from "../../parts/icon.tsx";
import { Badges } from "../../parts/lines.tsx";
import { Table } from "../../parts/table.tsx";
import { Tag } from "../../parts/tag.tsx";
import { view } from "../../view.ts";
import { dayOf, dotted, figure, shortDayOf, signed, timeAfter, timeOf } from "../../wording.ts";
import { IncidentList } from "../disruptions.tsx";

/** Room above the deadline, as a share of the time allowed. One bad day must not flatten the rest. */
const LEAST_HEADROOM = 0.12;
const MOST_HEADROOM = 0.6;

type Day = LeaveAdvice["evidence"]["results"][number];

export const leaveAdvice = view<LeaveAdvice>({
  tool: "when_to_leave",
  mark: "leaveBy",
  topic: "When to leave",
  title: ({ from, to }) => `${from.name} to ${to.name}`,
  recorded: ({ evidence }) => evidence,
  body(advice) {
    const { allowMinutes, typicalMinutes, evidence, incidents } = advice;
    return (
      <>
        <Answer advice={advice} />
        {advice.hasPassed && (
          <GoOn tool="plan_trip" args={{ from: advice.from.id, to: advice.to.id }}>
            Plan it from now
          </GoOn>
        )}
        <PastDays advice={advice} />
        <Figures
          of={{
            "Allow": figure(allowMinutes, " min"),
            "Usually takes": figure(typicalMinutes, " min"),
            "Days in time": `${evidence.heldOnDays} of ${evidence.days}`,
          }}
        />
        <Route advice={advice} />
        {incidents.length > 0 && <IncidentList incidents={incidents} first={2} isBrief />}
        <details class="panel">
          <summary>
            <strong class="grow">Each day</strong>
          </summary>
          <Table
            name="past-days"
            rows={evidence.results}
            columns={{ Day: ({ date }) => dayOf(date), Result: outcomeOf }}
          />
        </details>
      </>
    );
  },
});

function Answer({ advice }: { advice: LeaveAdvice }): JSX.Element {
  const { leaveBy, arriveBy, confidence, walkMinutes, hasPassed, isClosed } = advice;
  return (
    <section class={isClosed || hasPassed ? "leave-by void" : "leave-by"}>
      <p>
        {hasPassed
          ? "Too late: you had to set out by"
          : walkMinutes.before > 0
          ? "Leave by"
          : "Be on the platform by"} <time dateTime={leaveBy}>{timeOf(leaveBy)}</time>
      </p>
      {isClosed ? <Tag tone="bad" icon="stop">This route is closed that day</Tag> : (
        <p>
          to be <strong>{figure(100 * confidence, "%")} sure</strong> of arriving by{" "}
          <strong>{timeOf(arriveBy)}</strong> on {dayOf(arriveBy)}
        </p>
      )}
    </section>
  );
}

function outcomeOf({ minutesLate }: Day): string {
  if (minutesLate === null) return "The route did not run";
  return minutesLate > 0 ? `${minutesLate} min late` : `${Math.abs(minutesLate)} min to spare`;
}

/** Each day's journey rises from the time to leave, and is late where it crosses the deadline. */
function PastDays({ advice }: { advice: LeaveAdvice }): JSX.Element {
  const {
    leaveBy,
    arriveBy,
    allowMinutes,
    evidence: { results, worstDays, days, heldOnDays, kind },
  } = advice;
  const latest = Math.max(...results.map(({ minutesLate }) => minutesLate ?? Infinity));
  const scale = allowMinutes +
    Math.min(Math.max(latest, LEAST_HEADROOM * allowMinutes), MOST_HEADROOM * allowMinutes);
  const columns = results.map((day): Column => {
    const { date, minutesLate } = day;
    const column = { label: shortDayOf(date), title: `${dayOf(date)}: ${outcomeOf(day)}` };
    if (minutesLate === null) {
      return { ...column, value: scale, kind: "late", note: "×", isNoteworthy: true };
    }
    const value = allowMinutes + minutesLate;
    if (minutesLate <= 0) return { ...column, value };
    return {
      ...column,
      value,
      kind: "late",
      note: signed(minutesLate),
      isNoteworthy: date === worstDays[0]?.date,
    };
  });
  const halfway = Math.round(allowMinutes / 2);
  return (
    <section>
      <h2>Leaving then, you would have arrived</h2>
      <Columns
        columns={columns}
        scale={scale}
        rules={[
          { value: 0, label: timeOf(leaveBy) },
          { value: halfway, label: timeAfter(leaveBy, halfway) },
          { value: allowMinutes, label: timeOf(arriveBy), isStrong: true },
        ]}
        summary={`In time on ${heldOnDays} of ${counted(days, "day")}`}
      />
      <p class="small key">
        Each bar is a past{" "}
        {kind === "weekend" ? "weekend day" : "weekday"}, replayed over what really ran.
      </p>
      <p class="small">
        {dotted(...worstDays.map((day) => `${dayOf(day.date)}: ${outcomeOf(day).toLowerCase()}`))}
      </p>
    </section>
  );
}

function Route({ advice: { route, walkMinutes, to } }: { advice: LeaveAdvice }): JSX.Element {
  const walk = (minutes: number, place: string): JSX.Element | false =>
    minutes > 0 && (
      <li>
        <Icon name="walk" /> <span class="grow">Walk {minutes} min to {place}</span>
      </li>
    );
  return (
    <ol class="rows" aria-label="The route">
      {walk(walkMinutes.before, route[0].from.name)}
      {route.map((leg, index) => (
        <li key={index}>
          <Badges lines={leg.lines} />
          <div class="grow">
            <strong>{leg.from.name}</strong> to <strong>{leg.to.name}</strong>
            <p class="small">
              {dotted(
                leg.lines.length > 1 && "Whichever comes first and goes there",
                leg.changeSeconds > 0 &&
                  `${Math.ceil(leg.changeSeconds / 60)} min allowed to change`,
              )}
            </p>
          </div>
        </li>
      ))}
      {walk(walkMinutes.after, to.name)}
    </ol>
  );
}
