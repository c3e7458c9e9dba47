import assert from "node:assert/strict";
import { mock } from "node:test";
import { BoundedKv } from "../../lib/bounded-kv.ts";
import { Lease } from "../../lib/lease.ts";

async function twoInstances() {
  const kv = await Deno.openKv(":memory:");
  const world = { now: 0, isDown: false };
  const open = () => world.isDown ? Promise.reject(new Error("down")) : Promise.resolve(kv);
  const [one, other] = [1, 2].map(() => new Lease(new BoundedKv(open), ["job"], () => world.now));
  async function stop() {
    await Promise.all([one.release(), other.release()]);
    kv.close();
  }
  return { kv, world, one, other, [Symbol.asyncDispose]: stop };
}

Deno.test("of two that ask at once one holds the lease, until it lets go", async () => {
  await using pair = await twoInstances();
  const states = await Promise.all([pair.one.acquire(), pair.other.acquire()]);
  assert.deepEqual(states.toSorted(), ["held", "taken"]);
  const [holder, waiter] = pair.one.isHeld ? [pair.one, pair.other] : [pair.other, pair.one];
  await waiter.release();
  assert.equal(await waiter.acquire(), "taken");
  await holder.release();
  assert.deepEqual([holder.isHeld, await waiter.acquire()], [false, "held"]);
});

Deno.test("a silent holder's claim lapses after 15 seconds, and it cannot undo the next", async () => {
  await using pair = await twoInstances();
  const { world, one, other } = pair;
  await one.acquire();
  world.now = 14_999;
  assert.equal(await other.acquire(), "taken");
  world.now = 15_000;
  assert.deepEqual([one.isHeld, await other.acquire()], [false, "held"]);
  await one.release();
  assert.equal(await one.acquire(), "taken");
});

Deno.test("a living holder's claim is extended", async () => {
  mock.timers.enable({ apis: ["setInterval"] });
  using _timers = { [Symbol.dispose]: () => mock.timers.reset() };
  await using pair = await twoInstances();
  const { world, one, other } = pair;
  await one.acquire();
  world.now = 10_000;
  const claims = pair.kv.watch([["job"]]).getReader();
  await claims.read();
  mock.timers.tick(5000);
  await claims.read();
  await claims.cancel();
  // KV shows the write before its writer hears of it.
  world.isDown = true;
  await one.acquire();
  world.isDown = false;
  world.now = 20_000;
  assert.deepEqual([one.isHeld, await other.acquire()], [true, "taken"]);
});

Deno.test("while KV is down the state is unknown, and a claim still runs out", async () => {
  await using pair = await twoInstances();
  const { world, one } = pair;
  await one.acquire();
  world.isDown = true;
  assert.deepEqual([await one.acquire(), one.isHeld], ["unknown", true]);
  world.now = 15_000;
  assert.equal(one.isHeld, false);
});
