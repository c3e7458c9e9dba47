import {
  type Interval,
  percentOf,
  type Proportion,
  roundToTenth,
  toMinutes,
  wilsonInterval,
} from "../../lib/statistics.ts";
import { type Counts, type Score, SMALL_SAMPLE, type Timepoints } from "./schemas/parts.ts";
import type { Tally, TimepointTally, TripTally } from "./tally.ts";

export function score(tally: Tally): Score {
  const { valid, late, percentiles, delivery } = tally;
  return {
    valid_trips: valid,
    late_trips: late,
    late_pct: percentOf(late, valid),
    on_time_pct: percentOf(valid - late, valid),
    late_pct_interval: valid ? toPercents(wilsonInterval(lateShare(tally))) : null,
    median_delay_min: toMinutes(percentiles?.[0] ?? null),
    p90_delay_min: toMinutes(percentiles?.[1] ?? null),
    max_delay_min: toMinutes(tally.maxDelay),
    small_sample: valid < SMALL_SAMPLE,
    scored_pct: percentOf(valid, tally.total - tally.duplicates),
    passenger_late_pct: percentOf(tally.latePassengers ?? 0, tally.passengers ?? 0),
    timepoints: scoreTimepoints(tally.timepoints),
    scheduled_trips: delivery?.scheduled ?? null,
    missing_trips: delivery?.missing ?? null,
    delivered_pct: delivery
      ? percentOf(delivery.scheduled - delivery.missing - delivery.cancelled, delivery.scheduled)
      : null,
  };
}

export function scoreTimepoints({ visits, early, late }: TimepointTally): Timepoints {
  return { visits, early, late, on_time_pct: percentOf(visits - early - late, visits) };
}

export function countsOf(tally: TripTally): Counts {
  return {
    total_trips: tally.total,
    valid_trips: tally.valid,
    quarantined_trips: tally.quarantined,
    cancelled_trips: tally.cancelled,
    duplicate_trips: tally.duplicates,
  };
}

export function lateShare({ late, valid }: Tally): Proportion {
  return { hits: late, tries: valid };
}

export function toPercent(share: number): number {
  return roundToTenth(share * 100);
}

export function toPercents(interval: Interval): number[] {
  return interval.map(toPercent);
}

export function missedTimepoints({ timepoints: { visits, early, late } }: Tally): Proportion {
  return { hits: early + late, tries: visits };
}
