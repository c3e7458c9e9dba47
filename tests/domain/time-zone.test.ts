import assert from "node:assert/strict";
import * as fc from "fast-check";
import { formatDay, parseDay, weekdayOf } from "../../domain/calendar-day.ts";
import { TimeZone } from "../../domain/time-zone.ts";

const newYork = new TimeZone("America/New_York");
const at = (text) => Date.parse(text) / 1000;

Deno.test("an instant is written with the offset then in force", () => {
  assert.equal(newYork.format(at("2026-11-01T05:59:59Z")), "2026-11-01T01:59:59-04:00");
  assert.equal(newYork.format(at("2026-11-01T06:00:00Z")), "2026-11-01T01:00:00-05:00");
  assert.equal(new TimeZone("Asia/Kolkata").format(0), "1970-01-01T05:30:00+05:30");
});

Deno.test("a local time is the first of a repeated hour, and moves on from a skipped one", () => {
  assert.equal(newYork.parse("2026-11-01T01:30"), at("2026-11-01T05:30:00Z"));
  assert.equal(newYork.parse("2026-03-08 02:30"), at("2026-03-08T07:30:00Z"));
});

Deno.test("impossible times are refused, never rolled over", () => {
  for (
    const text of ["2026-02-30T10:00", "2026-09-15T24:00", "2026-09-15T08:60", "2026-09-15", "soon"]
  ) {
    assert.equal(newYork.parse(text), undefined, text);
  }
});

Deno.test("a service day counts from noon minus twelve hours", () => {
  const start = new TimeZone("Europe/Berlin").serviceDayStart(parseDay("2021-03-28"));
  assert.equal(start + 6.5 * 3600, at("2021-03-28T06:30:00+02:00"));
});

Deno.test("dates know their weekday", () => {
  assert.deepEqual([weekdayOf(parseDay("20260914")), formatDay(parseDay("20260920"))], [
    0,
    "2026-09-20",
  ]);
});

Deno.test("what is written reads back as the same instant, in any zone", () => {
  const zones = ["America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "UTC"].map((name) =>
    new TimeZone(name)
  );
  return fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...zones),
      fc.integer({ min: 1e9, max: 2e9 }),
      (zone, instant) => {
        assert.equal(at(zone.format(instant)), instant);
        assert.equal(zone.parse(zone.format(instant)), instant);
        assert.ok(zone.instantsAt(zone.wallTime(instant)).includes(instant));
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
