import assert from "node:assert/strict";
import { Headways, measureHeadways, Waits } from "../../domain/headways.ts";
import { toMinutes } from "../../lib/statistics.ts";

const ALWAYS = [{ from: -Infinity, to: Infinity }];
const every = (minutes, from, to) =>
  Array.from({ length: (to - from) / minutes + 1 }, (_, at) => from + at * minutes);
const seconds = (minutes) => minutes.map((one) => 60 * one);

/** Times are in minutes. Gives the mean wait, the longest headway, the closed share and the headways left out. */
function measure({ scheduled, departures = scheduled, guessed = [], covered, window }) {
  const spans = (pairs) => pairs?.map(([from, to]) => ({ from: 60 * from, to: 60 * to })) ?? ALWAYS;
  const tally = new Headways();
  measureHeadways(
    {
      departures: seconds(departures),
      scheduled: seconds(scheduled),
      guessed: new Set(seconds(guessed)),
      covered: spans(covered),
    },
    spans(window && [window]),
    () => [tally],
  );
  return [toMinutes(tally.actual.mean), tally.longest / 60, tally.closedPct, tally.unknown];
}

const DAY_SERVICE = every(10, 0, 600);
const without = (from, to) => DAY_SERVICE.filter((time) => time <= from || time >= to);

for (
  const [rule, service, expected] of [
    ["an even service waits half its headway", { scheduled: DAY_SERVICE }, [5, 10, 0, 0]],
    ["bunching lengthens the wait", { scheduled: [0, 10, 20], departures: [0, 18, 20] }, [
      8.2,
      18,
      0,
      0,
    ]],
    ["an outage is a wait", { scheduled: DAY_SERVICE, departures: without(100, 220) }, [
      16,
      120,
      0,
      0,
    ]],
    ["over three hours is a closure", { scheduled: DAY_SERVICE, departures: without(100, 340) }, [
      5,
      10,
      40,
      0,
    ]],
    ["a day with no departure is closed", { scheduled: DAY_SERVICE, departures: [] }, [
      null,
      0,
      100,
      0,
    ]],
    ["a closed night is no headway", { scheduled: [...DAY_SERVICE, ...every(10, 1440, 1500)] }, [
      5,
      10,
      0,
      0,
    ]],
    ["a headway that overlaps a coverage gap is left out", {
      scheduled: DAY_SERVICE,
      departures: without(100, 220),
      covered: [[0, 150], [160, 600]],
    }, [5, 10, 0, 0]],
    ["so are those beside an unknown time", {
      scheduled: [0, 10, 20, 30],
      departures: [0, 2, 20, 30],
      guessed: [2],
    }, [5, 10, 0, 2]],
    ["an unknown time hides no outage", {
      scheduled: DAY_SERVICE,
      departures: without(100, 220),
      guessed: [220],
    }, [16.2, 120, 0, 1]],
    ["an hourly bus's late last trip counts whole", {
      scheduled: [0, 60, 120],
      departures: [0, 60, 130],
    }, [32.7, 70, 0, 0]],
    ["a long headway counts the riders who came in the window", {
      scheduled: DAY_SERVICE,
      departures: without(100, 220),
      window: [200, 220],
    }, [10, 120, 0, 0]],
  ]
) Deno.test(rule, () => assert.deepEqual(measure(service), expected));

Deno.test("nine riders in ten wait less than the percentile", () => {
  const waits = new Waits();
  for (const minutes of [4, 16]) waits.add(60 * minutes);
  assert.deepEqual([toMinutes(waits.percentile(0.9)), waits.medianHeadway], [14, 600]);
});
