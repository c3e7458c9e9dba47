import assert from "node:assert/strict";
import { parseDay } from "../../../domain/calendar-day.ts";
import { allowanceFor } from "../../../history/leave/allowance.ts";
import { comparableDays } from "../../../history/leave/comparable-days.ts";
import { Replay } from "../../../history/leave/replay.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import { Calendar } from "../../../transit/timetable/calendar.ts";

const DEADLINES = Array.from({ length: 10 }, (_, day) => day * DAY + 9 * HOUR);

/**
 * Ten days with a train each minute from `first`, counted from the deadline. A ride takes 20
 * minutes, unless `takes(day, minute)` says otherwise.
 */
function replayOf({ takes = () => {}, first = -130, covered = [{ from: 0, to: 10 * DAY }] }) {
  const leg = { secondsBefore: 0, departures: [], arrivals: [] };
  for (const [day, deadline] of DEADLINES.entries()) {
    for (let minute = first; minute <= 30; minute++) {
      leg.departures.push(deadline + minute * MINUTE);
      leg.arrivals.push(deadline + (minute + (takes(day, minute) || 20)) * MINUTE);
    }
  }
  return new Replay({ legs: [leg], secondsAfter: 0, covered }, DEADLINES, -130, 30);
}

const badDays = (days, minutes) => (day) => day < days && minutes;
/** The train that is due so long after the deadline is a minute late each day. */
const lateNeighbour = (after) => (_day, minute) => minute === after - 20 && 21;
/** The three trains that should just make the deadline miss it. */
const missedOn = (days) => (day, minute) => day < days && minute >= -22 && minute <= -20 && 30;

// Ten days are 20 tries, so the share needed is 1.05 times the confidence. At 0.99 every try must
// hold, and at least a minute is added.
for (
  const [rule, confidence, history, minutes] of [
    ["the allowance is the least whole number of minutes", 0.8, { takes: () => 20.2 }, 21],
    ["nine days in ten are enough for 0.85", 0.85, { takes: badDays(1, 60) }, 20],
    ["nine days in ten are too few for 0.86", 0.86, { takes: badDays(1, 60) }, 60],
    ["the worst day is enough for 0.95", 0.95, { takes: badDays(1, 60) }, 60],
    ["past the worst day, a quarter of the margin is added", 0.96, { takes: badDays(1, 60) }, 70],
    ["a deadline 30 minutes away is pooled", 0.99, { takes: lateNeighbour(30) }, 22],
    ["a deadline 31 minutes away is not pooled", 0.99, { takes: lateNeighbour(31) }, 21],
    ["a sparse line pools nothing", 0.99, { takes: lateNeighbour(1), isSparse: true }, 21],
    ["the day's early trains pool less", 0.99, { takes: lateNeighbour(10), first: -35 }, 22],
    ["the day's first train pools nothing", 0.99, { takes: lateNeighbour(10), first: -20 }, 21],
    ["chance explains four misses of the deadline itself", 0.8, { takes: missedOn(4) }, 20],
    ["five misses of the deadline itself grow the allowance", 0.8, { takes: missedOn(5) }, 23],
    ["a route that was closed on one day has an allowance", 0.8, { takes: badDays(1, 1e6) }, 20],
    ["a route that was closed on two days has none", 0.8, { takes: badDays(2, 1e6) }, undefined],
  ]
) {
  Deno.test(rule, () => {
    const demand = { confidence, longestMinutes: 100, isSparse: history.isSparse };
    assert.equal(allowanceFor(replayOf(history), demand)?.minutes, minutes);
  });
}

Deno.test("a try that meets a coverage gap is left out, and one on a bad day is not", () => {
  const gap = (from, to) => [
    { from: 0, to: DEADLINES[0] + from * MINUTE },
    { from: DEADLINES[0] + to * MINUTE, to: 10 * DAY },
  ];
  for (
    const [name, history, tries, held] of [
      ["a gap at the start", { covered: gap(-25, -15) }, 9, 9],
      ["a gap on the way", { covered: gap(-10, -5) }, 9, 9],
      ["a gap on a bad day", { covered: gap(-10, -5), takes: badDays(1, 60) }, 9, 9],
      ["a gap that ends at the start", { covered: gap(-30, -20) }, 10, 10],
      ["a gap from the deadline on", { covered: gap(0, 10) }, 10, 10],
      ["a day with no arrival", { takes: badDays(1, Infinity) }, 10, 9],
    ]
  ) assert.deepEqual(replayOf(history).score(20, 0), { tries, held }, name);
});

Deno.test("a weekday is judged by eight weeks' weekdays, less those that the timetable thins", () => {
  const [date, thinned] = ["2026-06-17", "2026-06-03"].map(parseDay);
  const service = { weekdays: 127, start: date - 200, end: date + 200, added: [], removed: [] };
  for (const [tripsRemoved, count] of [[5, 40], [20, 39]]) {
    const calendar = new Calendar(
      [service, { ...service, removed: [thinned] }],
      [100 - tripsRemoved, tripsRemoved],
    );
    const { days } = comparableDays("town", calendar, date, date);
    assert.deepEqual(
      [days.length, days[0], days.at(-1), days.includes(thinned)],
      [count, date - 56, date - 1, count === 40],
    );
  }
});
