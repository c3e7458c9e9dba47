import assert from "node:assert/strict";
import { Hono } from "hono";
import { createLimiter } from "../../lib/limiter.ts";
import { clientAddress } from "../../routes/client-address.ts";
import { rateLimit } from "../../routes/rate-limit.ts";
import { startSignIn } from "./sign-in-server.ts";
import { LOOPBACK_CALLBACK } from "./visitor.ts";

async function statuses(times: number, send: () => Promise<{ status: number }>) {
  const seen = [];
  for (let i = 0; i < times; i++) seen.push((await send()).status);
  return seen;
}

Deno.test("each caller has a minute's allowance, and is told how long to wait", async () => {
  let now = 0;
  const app = new Hono()
    .use(rateLimit({ perMinute: 2, clock: () => now, keyOf: (c) => c.req.path }))
    .get("*", (c) => c.text("ok"));
  const ask = async (caller: string) => await app.request(caller);
  assert.deepEqual(await statuses(3, () => ask("/a")), [200, 200, 429]);
  assert.equal((await ask("/b")).status, 200);
  now = 45_500;
  assert.equal((await ask("/a")).headers.get("retry-after"), "15");
  now = 60_000;
  assert.deepEqual(await statuses(3, () => ask("/a")), [200, 200, 429]);
});

Deno.test("a limiter forgets idle callers rather than grow, but not one who keeps calling", () => {
  const limiter = createLimiter(1, () => 0);
  limiter("idle");
  limiter("busy");
  for (let i = 0; i < 20_000; i++) {
    limiter(`caller ${i}`);
    if (i % 1000 === 0) assert.equal(limiter("busy"), 60);
  }
  assert.equal(limiter("idle"), 0);
});

Deno.test("a forwarded address counts only as far as the trusted proxies wrote it", async () => {
  const cases: [peer: string, forwarded: string, proxies: number, expected: string][] = [
    ["192.0.2.1", "198.51.100.1", 0, "192.0.2.1"],
    ["192.0.2.1", "203.0.113.9, 198.51.100.1", 1, "198.51.100.1"],
    ["192.0.2.1", "203.0.113.9, 198.51.100.1:4711, 192.0.2.2", 2, "198.51.100.1"],
    ["192.0.2.1", "198.51.100.1", 2, "192.0.2.1"],
    ["192.0.2.1", "nonsense", 1, "192.0.2.1"],
    ["::ffff:192.0.2.1", "", 1, "192.0.2.1"],
    ["2001:db8:0:7:1:2:3:4", "", 0, "2001:db8:0:7::/64"],
    ["192.0.2.1", "[2001:DB8:0:7::9]:443", 1, "2001:db8:0:7::/64"],
  ];
  for (const [hostname, forwarded, proxies, expected] of cases) {
    const app = new Hono().get("/", (c) => c.text(clientAddress(c, proxies)));
    const headers = { "x-forwarded-for": forwarded };
    const response = await app.request("/", { headers }, { remoteAddr: { hostname } });
    assert.equal(await response.text(), expected);
  }
});

Deno.test("every sign-in endpoint is limited by address", async () => {
  await using server = await startSignIn({ RATE_LIMIT_PER_MINUTE: "2", TRUSTED_PROXIES: "1" });
  const register = () => server.register({ redirect_uris: [LOOPBACK_CALLBACK] });
  assert.deepEqual(await statuses(3, register), [201, 201, 429]);
  assert.deepEqual(await statuses(3, () => server.open()), [200, 200, 429]);
  assert.deepEqual(await statuses(3, () => server.refresh("guess")), [400, 400, 429]);
  assert.equal((await server.post("/revoke", { token: "guess" })).status, 429);
  assert.deepEqual(await statuses(3, () => server.call()), [401, 401, 429]);
  assert.equal((await server.open()).headers.get("retry-after"), "60");
  assert.equal((await server.call("", { "x-forwarded-for": "198.51.100.1" })).status, 401);
});

Deno.test("a flood from a shared address does not lock out the users signed in behind it", async () => {
  await using server = await startSignIn({ RATE_LIMIT_PER_MINUTE: "3" });
  const first = await server.signIn();
  server.wait(3600);
  assert.equal((await statuses(4, () => server.call("guess"))).at(-1), 429);
  assert.equal((await statuses(4, () => server.refresh("guess"))).at(-1), 429);

  assert.equal((await server.call(first.access_token)).status, 401);
  const { access_token } = await server.refresh(first.refresh_token);
  assert.deepEqual(await statuses(4, () => server.call(access_token)), [200, 200, 200, 200]);
  assert.deepEqual(await statuses(3, () => server.refresh(first.refresh_token)), [200, 200, 429]);
});
