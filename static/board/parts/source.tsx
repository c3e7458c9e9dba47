/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { parseDay } from "../../../domain/calendar-day.ts";
import { STALE_AFTER_SECONDS } from "../../../domain/staleness.ts";
import { duration } from "../../../lib/wording.ts";
import type { Freshness } from "../../../transit/answers/provenance.ts";
import type { Answer } from "../answer.ts";
import { hasBlindSpot } from "../blind-spots.ts";
import { dayOf, dotted, momentOf, periodOf, timeOf } from "../wording.ts";
import { Tag } from "./tag.tsx";

const DATED_AFTER_SECONDS = 6 * 3600;
/** Just after midnight is still tonight. */
const SOON_MS = 3 * 3_600_000;

/** What an answer rests on, and how old that is. */
export function Source({ answer: { view, result, receivedAt } }: { answer: Answer }): JSX.Element {
  const { freshness, dataset, period } = result;
  const isPartial = hasBlindSpot(result);
  if (freshness && !view.isTimeless?.(result)) {
    return <Age freshness={freshness} receivedAt={receivedAt} isPartial={isPartial} />;
  }
  if (view.recorded) {
    return (
      <p class="source">
        {isPartial && <DataMissing />}
        <Tag icon="calendar">Recorded</Tag>
        <span>{periodOf(view.recorded(result))}</span>
      </p>
    );
  }
  if (dataset && period) {
    return (
      <p class="source">
        {dataset.is_sample
          ? <Tag tone="warn" icon="warning">Sample data</Tag>
          : <Tag icon="calendar">Past trips</Tag>}
        <span>{dotted(periodOf(period), dataset.name)}</span>
      </p>
    );
  }
  return (
    <p class="source">
      {isPartial && <DataMissing />}
      <Tag icon="calendar">Reference</Tag>
      <span>Not live information</span>
    </p>
  );
}

/** "8am" may be tomorrow's, and a time alone would not show that. */
export function OtherDay({ answer: { view, result } }: { answer: Answer }): JSX.Element | null {
  const [now, begins] = [result.freshness?.asOf, view.begins?.(result)];
  if (!now || !begins || Math.abs(Date.parse(begins) - Date.parse(now)) < SOON_MS) return null;
  const daysAway = parseDay(begins.slice(0, 10))! - parseDay(now.slice(0, 10))!;
  if (daysAway === 0) return null;
  return (
    <Tag tone="warn" icon="calendar">
      {daysAway === 1 ? `Tomorrow, ${dayOf(begins)}` : momentOf(begins.slice(0, 10))}
    </Tag>
  );
}

function DataMissing(): JSX.Element {
  return <Tag tone="warn" icon="unknown">Data missing</Tag>;
}

interface AgeProps {
  freshness: Freshness;
  receivedAt: number;
  isPartial: boolean;
}

/** `freshness` speaks only of the feeds that worked. */
function Age({ freshness, receivedAt, isPartial }: AgeProps): JSX.Element {
  const { source, asOf, ageSeconds } = freshness;
  const now = useNow();
  // A reopened conversation hands over its old result as if it were new; only `asOf` shows that.
  const age = Math.max(ageSeconds + (now - receivedAt) / 1000, (now - Date.parse(asOf)) / 1000);
  const isStale = source === "stale" || age > STALE_AFTER_SECONDS;
  const time = age > DATED_AFTER_SECONDS ? momentOf(asOf) : timeOf(asOf);
  return (
    <p class={isStale ? "source stale" : "source"}>
      {isPartial && <DataMissing />}
      {source === "timetable" && <Tag tone="warn" icon="calendar">Uses the timetable</Tag>}
      {isStale && <Tag tone="warn" icon="clock">Stale</Tag>}
      {source === "live" && !isStale && !isPartial && <Tag tone="good" icon="live">Live</Tag>}
      <span>{dotted(`As of ${time}`, `${duration(age)} old`)}</span>
    </p>
  );
}

/** The viewer's clock, with a new render each second. */
function useNow(): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}
