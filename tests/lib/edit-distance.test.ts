import assert from "node:assert/strict";
import { closest, editDistance } from "../../lib/edit-distance.ts";

Deno.test("a letter added, dropped, changed or swapped is one edit", () => {
  for (const typed of ["mapple", "mple", "mable", "mpale"]) {
    assert.equal(editDistance(typed, "maple"), 1, typed);
  }
  assert.equal(editDistance("maple", "maple"), 0);
  assert.equal(editDistance("", "maple"), 5);
});

Deno.test("the closest candidates come first, and ties keep their order", () => {
  const routes = Object.freeze(["M60", "D72", "C15", "D70", "C51"]);
  assert.deepEqual(closest("D7", routes, 2), ["D72", "D70"]);
  assert.deepEqual(closest("C51", routes, 2), ["C51", "C15"]);
  assert.deepEqual(closest("C51", [], 2), []);
});
