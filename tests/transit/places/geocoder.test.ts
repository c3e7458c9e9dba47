import assert from "node:assert/strict";
import { startHeadway } from "../../support/headway.ts";
import { startAgency } from "../../support/pretend-agency.ts";

const found = (properties) =>
  Response.json({
    licence: "Data © OpenStreetMap contributors, ODbL 1.0",
    features: [{
      geometry: { type: "Point", coordinates: [-72, 42.023] },
      properties: { display_name: "Quince Yard, Riverton", ...properties },
    }],
  });

async function withGeocoder(reply, settings = {}) {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    requests.push({ at: Date.now(), agent: request.headers.get("user-agent") });
    return reply(new URL(request.url).searchParams.get("q"));
  });
  const agency = await startAgency();
  const headway = await startHeadway({
    ...agency.settings,
    GEOCODER_URL: `http://127.0.0.1:${server.addr.port}/search?q={query}`,
    ...settings,
  });
  const plan = (from) => ["plan_trip", { city: "riverton", from, to: "Zoo" }];
  return {
    requests,
    plan: (from) => headway.call(...plan(from)),
    refusal: (from) => headway.refusal(...plan(from)),
    async [Symbol.asyncDispose]() {
      await headway[Symbol.asyncDispose]();
      await agency.stop();
      await server.shutdown();
    },
  };
}

Deno.test("addresses go out one a second, under Headway's name, and the source is credited", async () => {
  await using geocoder = await withGeocoder(() => found({ addresstype: "building" }));
  const started = Date.now();
  const plans = await Promise.all([1, 2, 3].map((house) => geocoder.plan(`${house} Quince Yard`)));
  assert.ok(geocoder.requests[2].at - started >= 1990);
  assert.match(geocoder.requests[0].agent, /^headway/i);
  assert.match(plans[0].warnings.join(), /OpenStreetMap contributors/);
});

Deno.test("after a 429 nothing is sent until Retry-After has passed", async () => {
  await using geocoder = await withGeocoder(
    () => new Response("", { status: 429, headers: { "retry-after": "120" } }),
    { GEOCODER_PER_SECOND: "50" },
  );
  for (const house of [1, 2]) assert.match(await geocoder.refusal(`${house} Quince Yard`), /busy/);
  assert.equal(geocoder.requests.length, 1);
});

Deno.test("a town or a street is no answer to a house's address", async () => {
  await using geocoder = await withGeocoder(
    (query) => found({ addresstype: query.startsWith("1") ? "city" : "road" }),
    { GEOCODER_PER_SECOND: "50" },
  );
  for (const house of [1, 2]) {
    assert.match(await geocoder.refusal(`${house} Quince Yard`), /Quince/);
  }
  assert.ok((await geocoder.plan("Quince Yard")).itineraries.length > 0);
});
