import assert from "node:assert/strict";
import { parseOffset, TimeZone } from "../../domain/time-zone.ts";

Deno.test("an offset is read in each usual spelling", () => {
  for (const text of ["+05:30", "+0530", "+05:30:00", "UTC+5:30", "GMT +0530", "5.5", "5,50"]) {
    assert.equal(parseOffset(text), 19_800, text);
  }
  for (const text of ["Z", "z", "UTC", "GMT", "+00", "-00:00"]) {
    assert.equal(parseOffset(text), 0, text);
  }
  assert.equal(parseOffset("-03:30"), -12_600);
});

Deno.test("what is no offset is never taken for UTC", () => {
  for (const text of ["", "IST", "+", "+05:60", "+05:30 later"]) {
    assert.equal(parseOffset(text), undefined, text);
  }
  assert.equal(new TimeZone("UTC").parse("2026-09-15T08:00+05:75"), undefined);
});

Deno.test("a zone whose offset once had seconds is written in whole minutes", () => {
  assert.equal(new TimeZone("Africa/Monrovia").format(0), "1969-12-31T23:16:00-00:44");
});
