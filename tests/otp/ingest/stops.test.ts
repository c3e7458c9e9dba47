import assert from "node:assert/strict";
import { run, STOP_HEADER, stopText, unnumbered } from "../stop-rows.ts";
import { assertWarns, counts, file, folder, toolsFor, toolsOn } from "../support.ts";

const lateness = async (text, profile) =>
  (await toolsFor(text, profile).late({ late_threshold_min: 0 })).trips
    .map((trip) => [trip.departure_delay_min, trip.arrival_delay_min]);
const visits = ({ timepoints: { visits, early, late } }) => [visits, early, late];

Deno.test("scheduled times overrule numbers that count down, and rows out of order", async () => {
  const rows = run("a", 480, [1, 5, 20]);
  const down = stopText(rows.map((row) => row.with(3, 4 - row[3])));
  assert.deepEqual(await lateness(down), [[1, 20]]);
  assertWarns(
    await toolsFor(down).summary(),
    /stops of 1 trip, whose sequence numbers do not rise/,
  );
  assert.deepEqual(await lateness(unnumbered([rows[2], rows[0], rows[1]])), [[1, 20]]);
});

Deno.test("clock times run on past midnight, in any row order", async () => {
  const rows = run("a", 1430, [1, 5, 20]);
  for (const text of [stopText(rows), unnumbered(rows.toReversed())]) {
    const [late] = (await toolsFor(text).late()).trips;
    assert.deepEqual([late.scheduled_departure, late.actual_arrival], [
      "2026-03-02T23:50:00",
      "2026-03-03T00:30:00",
    ]);
  }
});

Deno.test("one trip number on two routes, or run twice, is two trips; a loop is one", async () => {
  const first = run("1", 480, [0, 1, 25]);
  const seconds = [
    run("1", 485, [2, 2, 3], { route: "8" }),
    run("1", 540, [2, 2, 3]),
    run("1", 540, [2, 2, 3], { stops: "CBA" }),
  ];
  for (const second of seconds) {
    for (const write of [stopText, unnumbered]) {
      assert.deepEqual(await lateness(write([...first, ...second])), [[0, 25], [2, 3]]);
    }
  }
  assert.deepEqual(await lateness(unnumbered(run("1", 480, [0, 1, 2, 3, 4], { stops: "ABCBA" }))), [
    [0, 4],
  ]);
});

Deno.test("a trip across two files is one, and a trip in both is a duplicate", async () => {
  const [a, b] = [run("a", 480, [0, 1, 25]), run("b", 540, [0, 1, 2])];
  const days = folder();
  file(stopText([...a.slice(0, 2), ...b]), "1.csv", days);
  file(stopText([...a.slice(1), ...b]), "2.csv", days);
  const summary = await toolsOn(days).summary();
  assert.deepEqual([...counts(summary), summary.duplicate_trips, visits(summary)], [3, 2, 1, 1, [
    6,
    0,
    1,
  ]]);
  assertWarns(summary, /Counted once: 1 row.*2\.csv line 2/);
});

Deno.test("a trip is cancelled only if every stop is, and skipped stops are not scored", async () => {
  const rows = [
    ...run("a", 480, [null, 1, 25]).map((row, at) => [...row, at === 0 ? "yes" : ""]),
    ...run("b", 540, [0, 0, 0]).map((row) => [...row, "yes"]),
    ...run("c", 600, [0, 0, null]).map((row, at) => [...row, at === 2 ? "yes" : ""]),
  ];
  const tools = toolsFor([`${STOP_HEADER},skipped`, ...rows].join("\n"));
  const summary = await tools.summary();
  assert.deepEqual([...counts(summary), summary.cancelled_trips, visits(summary)], [3, 2, 1, 1, [
    4,
    0,
    1,
  ]]);
  assertWarns(summary, /Cut short: 1 trip/);
});

Deno.test("a blank time loses one visit; a wrong one sets its whole trip aside, by line", async () => {
  const tools = toolsFor(stopText([
    ...run("blank", 480, [0, null, 1]),
    ...run("blank end", 500, [0, 9, null]),
    ...run("junk", 520, [0, 0, 0]).map((row, at) => at === 1 ? row.with(6, "08:61") : row),
    ...run("backwards", 540, [15, 0, -10]),
    ...run("twice", 560, [0, 0, 0]),
    run("twice", 560, [0, 4])[1],
    ...run("offsets", 580, [0, 0]).map((row, at) =>
      row.map((cell, column) => column > 4 ? `${cell}-0${at}:00` : cell)
    ),
  ]));
  const { quarantined } = await tools.quality();
  assert.deepEqual(quarantined.map((row) => [row.trip_id, ...row.reasons, row.source.line]), [
    ["blank end", "missing_time", 7],
    ["junk", "impossible_time", 9],
    ["backwards", "arrival_before_departure", 13],

    ["offsets", "mixed_offsets", 19],
  ]);
  assert.deepEqual(visits(await tools.summary()), [7, 0, 1]);
});

Deno.test("stops with no schedule are no ends, and a timepoint column rules stops out", async () => {
  const rows = run("a", 480, [0, -3, 9, 20, 0]).map((
    row,
    at,
  ) => [...at % 4 ? row : row.with(5, ""), at === 2 ? "0" : "1"]);
  const text = [`${STOP_HEADER},timepoint`, ...rows].join("\n");
  assert.deepEqual(await lateness(text), [[-3, 20]]);
  assert.deepEqual(visits(await toolsFor(text).summary()), [2, 1, 1]);
});

Deno.test("a trip that ends where others go on is pointed out", async () => {
  const rows = [run("a", 480, [0, 0, 0]), run("b", 540, [0, 0, 0]), run("c", 600, [0, 0])].flat();
  assertWarns(await toolsFor(stopText(rows)).summary(), /1 trip that stop short.*line 9/);
});

Deno.test("a large file, read in halves, keeps its trips whole and its line numbers", async () => {
  const rows = Array.from(
    { length: 30_000 },
    (_, at) =>
      run(`trip ${at}`, 300 + at % 900, [0, 1, 2, 3, 4, 5, 6, at === 29_999 ? 30 : 7], {
        day: `2026-03-0${1 + at % 5}`,
      }),
  ).flat();
  const { trips, valid_trips } = await toolsFor(stopText(rows)).late();
  assert.deepEqual([valid_trips, trips.map(({ source }) => source.line)], [30_000, [240_001]]);
});

Deno.test("stops whose names differ only in punctuation are pointed out", async () => {
  const rows = [...run("a", 480, [0, 0]), ...run("b", 540, [0, 0], { stops: ["A", "B."] })];
  assertWarns(await toolsFor(stopText(rows)).byStop(), /separate stops: "B" and "B\."/);
});

Deno.test("a trip's passengers are the sum of its stops'", async () => {
  const rows = [...run("late", 480, [0, 0, 20]), ...run("punctual", 540, [0, 0, 0])];
  const boardings = [3, 4, 0, 1, 1, 1];
  const text = [`${STOP_HEADER},boardings`, ...rows.map((row, at) => [...row, boardings[at]])];
  assert.equal((await toolsFor(text.join("\n")).summary()).passenger_late_pct, 70);
});
