import assert from "node:assert/strict";
import { BoundedKv, KvFailure } from "../../lib/bounded-kv.ts";

const never = () => new Promise(() => {});

Deno.test("a store that never opens fails at the deadline", async () => {
  await assert.rejects(new BoundedKv(never, 10).call(never), KvFailure);
});

Deno.test("while the store is silent one call at a time is risked, until one is answered", async () => {
  using kv = await Deno.openKv(":memory:");
  const bounded = new BoundedKv(() => Promise.resolve(kv), 200);
  let begun = 0;
  const stall = () => (begun++, never());
  await assert.rejects(bounded.call(stall), /no answer within 200 ms/);
  await Promise.all(
    Array.from({ length: 50 }, () => assert.rejects(bounded.call(stall), KvFailure)),
  );
  assert.equal(begun, 2);

  await bounded.call((store) => store.set(["a"], 1));
  const reads = await Promise.all([1, 2, 3].map(() => bounded.call((store) => store.get(["a"]))));
  assert.deepEqual(reads.map(({ value }) => value), [1, 1, 1]);
});
