import assert from "node:assert/strict";
import { mapInTurns } from "../../lib/turns.ts";

Deno.test("lists that start together share one turn, and each keeps its order", async () => {
  let mapped = 0;
  function slowlyDouble(item) {
    const until = performance.now() + 5;
    while (performance.now() < until);
    mapped++;
    return 2 * item;
  }
  const mappedFirst = new Promise((resolve) => setTimeout(() => resolve(mapped)));
  const lists = await Promise.all(
    Array.from({ length: 10 }, (_, list) => mapInTurns([list, 10, 20], slowlyDouble)),
  );
  assert.deepEqual(lists, Array.from({ length: 10 }, (_, list) => [2 * list, 20, 40]));
  // A slow machine fits fewer items into a turn, never more.
  assert.ok(await mappedFirst <= 10, `${await mappedFirst} items before anything else ran`);
});
