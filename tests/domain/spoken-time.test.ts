import assert from "node:assert/strict";
import { parseSpokenTime } from "../../domain/spoken-time.ts";
import { TimeZone } from "../../domain/time-zone.ts";

const zone = new TimeZone("America/New_York");
/** A Tuesday. */
const now = zone.parse("2026-09-15T08:30");
const read = (text, at = now) => {
  const instant = parseSpokenTime(zone, text, at);
  return instant && zone.format(instant).slice(5, 16);
};

Deno.test("a time is read as people type it, and is the next to come", () => {
  const cases = {
    "8am": "09-16T08:00",
    "8:27": "09-15T08:27",
    "9 AM": "09-15T09:00",
    "5.45p.m.": "09-15T17:45",
    "17h45": "09-15T17:45",
    "12am": "09-16T00:00",
    "noon": "09-15T12:00",
    "midnight": "09-16T00:00",
    "tomorrow 8:30": "09-16T08:30",
    "8:30 pm, Tomorrow": "09-16T20:30",
    "today at 7am": "09-15T07:00",
    "tonight at 11": "09-15T23:00",
    "tonight 1:15": "09-16T01:15",
    "tonight 23:10": "09-15T23:10",
    "Fri 6:15pm": "09-18T18:15",
    "on Tuesday at 8am": "09-22T08:00",
    "2026-11-01 9am": "11-01T09:00",
    "this Friday 9am": "09-18T09:00",
    "Sep 20 9am": "09-20T09:00",
    "9 am on 20th September": "09-20T09:00",
    "Sep 20, 9 pm": "09-20T21:00",
    "in 20 minutes": "09-15T08:50",
    "in an hour": "09-15T09:30",
  };
  for (const [text, expected] of Object.entries(cases)) assert.equal(read(text), expected, text);
  const night = zone.parse("2026-09-16T00:30");
  assert.deepEqual(["tonight 12:45am", "tonight 8pm"].map((text) => read(text, night)), [
    "09-16T00:45",
    "09-16T20:00",
  ]);
  assert.equal(zone.format(parseSpokenTime(zone, "Jan 2 9am", now)).slice(0, 10), "2027-01-02");
  assert.equal(read("tomorrow 9am", zone.parse("2026-10-31T09:00")), "11-01T09:00");
});

Deno.test("what could mean several times is not guessed at", () => {
  for (
    const text of [
      "",
      "8",
      "2026",
      "tomorrow",
      "tomorrow 8",
      "Sep 20",
      "Feb 30 9am",
      "next friday 8am",
      "13pm",
      "25:00",
      "2026-02-30 8am",
      "soon",
    ]
  ) {
    assert.equal(read(text), undefined, text);
  }
});
