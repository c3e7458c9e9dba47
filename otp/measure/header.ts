import { type CalendarDay, daysFrom, formatDay } from "../../domain/calendar-day.ts";
import { dayWords, either, forModel, say, sentences, type Words } from "../../domain/message.ts";
import { type Warning, warning } from "../../domain/warning.ts";
import { MINUTE } from "../../lib/clock.ts";
import { percentOf } from "../../lib/statistics.ts";
import { FACETS } from "../store/dataset.ts";
import { count, some } from "../wording.ts";
import { cutShort } from "./listing.ts";
import { type Header, SMALL_SAMPLE } from "./schemas/parts.ts";
import { isDayAsked, type Selection } from "./selection.ts";
import { DOUBTFUL_HOURS, type TripTally } from "./tally.ts";

const MOST_EMPTY_DAYS = 100;

/** What every answer says about itself: whose trips, which days, by what rule, with what doubts. */
export function headerOf(
  selection: Selection,
  tally: TripTally,
  warnings: (Warning | Words | false)[],
): Header {
  const { dataset, scope: { measuredOn, thresholdMinutes, earlyMinutes, lateMinutes } } = selection;
  const sample = dataset.isSample &&
    forModel("These trips are a synthetic sample. Set OTP_TRIPS_CSV to measure real ones.");
  const empty = daysWithoutData(selection);
  const tooMany = cutShort(
    "days_without_data",
    Math.min(empty.length, MOST_EMPTY_DAYS),
    empty.length,
    "They are the latest.",
    "days without data",
  );
  return {
    dataset: { id: dataset.id, name: dataset.name, is_sample: dataset.isSample },
    period: periodOf(selection),
    filter: filterOf(selection),
    days_without_data: empty.slice(-MOST_EMPTY_DAYS).map(formatDay),
    rule: {
      late_threshold_min: thresholdMinutes,
      measured_on: measuredOn,
      window_early_min: earlyMinutes,
      window_late_min: lateMinutes,
      text: `A trip is late when its ${measuredOn} is more than ${thresholdMinutes} min behind ` +
        `schedule: ${dataset.comparedColumns[measuredOn]}, compared in seconds. Early counts as ` +
        "on time. Only valid trips are scored, every vehicle alike. A timepoint is on time from " +
        `${earlyMinutes} min early to ${lateMinutes} min late, and early is forgiven at the last stop.`,
    },
    warnings: [sample, ...dataset.warnings, ...doubtsAbout(selection, tally), ...warnings, tooMany]
      .filter((one) => one !== false).map((one) => isWarning(one) ? one : warning("data", one)),
  };
}

function isWarning(words: Words): words is Warning {
  return typeof words === "object" && "weight" in words;
}

function filterOf(
  { scope: { names, from, to, days, excludedDays, times } }: Selection,
): Header["filter"] {
  const clock = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 16);
  const filters: Record<string, string | string[] | false | undefined> = {
    ...Object.fromEntries(FACETS.map((facet) => {
      const ids = names[facet]?.map(({ id }) => id);
      return ids && ids.length > 1 ? ["routes", ids] : [facet, ids?.[0]];
    })),
    from: from !== undefined && formatDay(from),
    to: to !== undefined && formatDay(to),
    days,
    exclude_dates: excludedDays.length > 0 && excludedDays.map(formatDay),
    from_time: times && clock(times.from),
    to_time: times && clock(times.before - MINUTE),
  };
  return Object.fromEntries(
    Object.entries(filters).flatMap(([name, value]) => value ? [[name, value]] : []),
  );
}

export function daysWithoutData(
  { dataset: { days, daysWithRows }, scope }: Selection,
): CalendarDay[] {
  if (!days) return [];
  const held = new Set(daysWithRows);
  return daysFrom({ from: scope.from ?? days.first, to: scope.to ?? days.last }).filter((day) =>
    !held.has(day) && isDayAsked(scope, day)
  );
}

/** The dates asked for; an open end is the export's own. */
export function periodOf({ dataset: { days }, scope }: Selection): Header["period"] {
  if (!days) return { from: null, to: null };
  const from = scope.from ?? Math.min(days.first, scope.to ?? Infinity);
  return { from: formatDay(from), to: formatDay(scope.to ?? Math.max(days.last, from)) };
}

/** Whatever could make a selection's score mislead. */
export function doubtsAbout(selection: Selection, tally: TripTally): Words[] {
  const { valid, late, quarantined, cancelled, farOff, passengers, uncounted, delivery } = tally;
  const { scope } = selection;
  return [
    coverageGap(selection),
    undatedRows(selection),
    (scope.days !== undefined || scope.times !== undefined) && inUtc(selection),
    valid === 0 && "No valid trip matches, so there is nothing to score: that is not 0% late.",
    valid > 0 && valid < SMALL_SAMPLE &&
    `Only ${count(valid, "valid trip")}: too few to judge by.`,
    cancelled > 0 &&
    `Not scored: ${count(cancelled, "cancelled trip")}, so cancelling a late trip would improve ` +
      "the score. With those counted as not on time, " +
      `${percentOf(valid - late, valid + cancelled)}% of trips were on time.`,
    delivery !== undefined && delivery.missing > 0 &&
    sentences(
      `Missing: ${
        count(delivery.missing, "scheduled trip")
      } that no row names. That is not proof that they did not run.`,
      forModel('list_late_trips gives them, with show "missing".'),
    ),
    quarantined > 0 &&
    say`Not scored: ${count(quarantined, "quarantined trip")}, listed by ${
      either("data_quality_report", "the data quality report")
    }.`,
    farOff > 0 &&
    `Counted as written: ${count(farOff, "trip")} over ${DOUBTFUL_HOURS} hours from schedule. ` +
      "Check for a wrong date or a placeholder time.",
    passengers !== null && uncounted > 0 &&
    say`${either("passenger_late_pct", "The share of passengers")} leaves out ${
      count(uncounted, "valid trip")
    } with no count of passengers.`,
  ].filter((doubt) => doubt !== false);
}

export function inUtc({ dataset }: Selection): string | false {
  return dataset.isInUtc && !dataset.timezone &&
    "Hours, and days that the export does not name, are in UTC, as written. Set timezone in the " +
      "profile for local ones.";
}

/** A group with no score would otherwise pass for one with no trips. */
export function unscored(keys: string[]): string | false {
  return keys.length > 0 &&
    `Not listed, having only cancelled or quarantined trips: ${some(keys, 10)}.`;
}

function coverageGap({ dataset: { days }, scope: { from, to } }: Selection): Words | false {
  if (!days) return "The export has no dates, so nothing is reported by day.";
  const isOutside = (day?: CalendarDay): boolean =>
    day !== undefined && (day < days.first || day > days.last);
  return (isOutside(from) || isOutside(to)) &&
    say`The export covers only ${dayWords(days.first)} to ${dayWords(days.last)}.`;
}

function undatedRows(
  { dataset, scope: { from, to, days, excludedDays } }: Selection,
): string | false {
  const isByDate = (from ?? to ?? days ?? excludedDays[0]) !== undefined;
  return isByDate && dataset.undatedTrips > 0 &&
    `In no period: ${count(dataset.undatedTrips, "row")} of the export with no readable date.`;
}
