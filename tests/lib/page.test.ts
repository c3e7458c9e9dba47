import assert from "node:assert/strict";
import { page } from "../../lib/page.ts";

Deno.test("pages join up, and the last has no next offset", () => {
  const all = [1, 2, 3, 4, 5];
  assert.deepEqual(page(all, {}, 3), { rows: [1, 2, 3], nextOffset: 3 });
  assert.deepEqual(page(all, { offset: 3 }, 3), { rows: [4, 5], nextOffset: null });
  assert.deepEqual(page(all, { offset: 9 }, 3), { rows: [], nextOffset: null });
});

Deno.test("a page is cut short for length, later when a limit is given, and never to nothing", () => {
  const all = Array(5).fill("x".repeat(23_000));
  assert.equal(page(all, {}, 5).nextOffset, 1);
  assert.equal(page(all, { limit: 5 }, 5).rows.length, 2);
});
