/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { ServiceHistory } from "../../../../history/schemas.ts";
import { Bar } from "../../parts/bar.tsx";
import { type Column, Columns } from "../../parts/columns.tsx";
import { Badge } from "../../parts/lines.tsx";
import { Folded } from "../../parts/lists.tsx";
import { dayOf, dotted, figure, shortDayOf } from "../../wording.ts";
import { type Group, type Slot, slotsOf } from "./coverage-gaps.ts";

export const MOSTLY_RECORDED_PCT = 90;
/** A few stations of a long line are nearly always closed. */
export const MUCH_CLOSED_PCT = 5;

function isPartial({ recordedPct }: Group): boolean {
  return recordedPct < MOSTLY_RECORDED_PCT;
}

function isClosed({ closedPct }: Group): boolean {
  return (closedPct ?? 0) >= MUCH_CLOSED_PCT;
}

function longestWait(groups: Group[]): number {
  return Math.max(
    1,
    ...groups.flatMap((one) => [one.meanWaitMinutes ?? 0, one.usualMeanWaitMinutes ?? 0]),
  );
}

function doubtsOf(group: Group): string {
  return dotted(
    isPartial(group) && `${group.recordedPct}% recorded`,
    isClosed(group) && `closures took ${group.closedPct}% of platform hours`,
  );
}

export function WaitsOverTime({ history }: { history: ServiceHistory }): JSX.Element {
  const { by, groups } = history;
  const slots = slotsOf(history);
  const top = 2 * Math.ceil(longestWait(groups) / 2);
  const unrecorded = slots.filter(({ group }) => !group);
  return (
    <section>
      <h2>Mean wait by {by}</h2>
      <Columns
        columns={slots.map((slot) => columnOf(slot, by === "day"))}
        scale={top}
        rules={[0, top / 2, top].map((value) => ({ value, label: `${value} min` }))}
        summary={dotted(
          `Mean wait by ${by}`,
          unrecorded.length > 0 && `${unrecorded.length} not recorded`,
        )}
      />
      <p class="legend small">
        {groups.some((one) => one.usualMeanWaitMinutes !== null) && (
          <span>
            <i class="usual" /> Usual
          </span>
        )}
        {unrecorded.length > 0 && (
          <span>
            <i class="unrecorded" /> Not recorded
          </span>
        )}
        {groups.some(isPartial) && (
          <span>
            <i class="partial" /> Partly recorded
          </span>
        )}
        {groups.some(isClosed) && (
          <span>
            <b>×</b> Closures, which the wait leaves out
          </span>
        )}
      </p>
    </section>
  );
}

function columnOf({ key, group }: Slot, isDay: boolean): Column {
  const label = isDay ? shortDayOf(key) : key;
  const name = isDay ? dayOf(key) : key;
  if (!group) return { label, title: `${name}: not recorded`, value: null, kind: "unrecorded" };
  const { meanWaitMinutes: value, usualMeanWaitMinutes: reference } = group;
  return {
    label,
    title: dotted(
      `${name}: ${figure(value, " min")}`,
      `usually ${figure(reference, " min")}`,
      doubtsOf(group),
    ),
    value,
    reference,
    kind: isPartial(group) ? "partial" : undefined,
    note: figure(value),
    mark: isClosed(group) ? "×" : undefined,
  };
}

export function WaitsCompared(
  { history: { by, groups } }: { history: ServiceHistory },
): JSX.Element {
  const scale = 1.05 * longestWait(groups);
  return (
    <section>
      <h2>Mean wait by {by}</h2>
      <Folded items={groups} first={14}>
        {(shown) => (
          <ul class="chart waits">
            {shown.map((group) => (
              <li key={group.key}>
                <span class="label">{by === "line" ? <Badge line={group.key} /> : group.name}</span>
                <Bar
                  scale={scale}
                  value={group.meanWaitMinutes}
                  reference={group.usualMeanWaitMinutes}
                  isDoubtful={isPartial(group)}
                />
                <span class="value">
                  <strong>{figure(group.meanWaitMinutes, " min")}</strong>{" "}
                  <span class="small">usually {figure(group.usualMeanWaitMinutes)}</span>
                </span>
                {doubtsOf(group) && <p class="note small">{doubtsOf(group)}</p>}
              </li>
            ))}
          </ul>
        )}
      </Folded>
      <p class="small key">
        {dotted("Dashed: the usual", groups.some(isPartial) && "striped: partly recorded")}
      </p>
    </section>
  );
}

export function SlowSegments({ history: { groups } }: { history: ServiceHistory }): JSX.Element {
  const scale = 1.05 *
    Math.max(1, ...groups.flatMap((one) => [one.runMinutes ?? 0, one.usualRunMinutes ?? 0]));
  return (
    <section>
      <h2>Running time, most time lost first</h2>
      <Folded items={groups} first={10}>
        {(shown) => (
          <ul class="chart waits">
            {shown.map(({ key, name, runMinutes = null, usualRunMinutes = null }) => (
              <li key={key}>
                <span class="label">{name}</span>
                <Bar scale={scale} value={runMinutes} reference={usualRunMinutes} />
                <span class="value">
                  <strong>{figure(runMinutes, " min")}</strong>{" "}
                  <span class="small">usually {figure(usualRunMinutes)}</span>
                </span>
              </li>
            ))}
          </ul>
        )}
      </Folded>
      <p class="small key">Medians, from departure to departure · Dashed: the usual</p>
    </section>
  );
}
