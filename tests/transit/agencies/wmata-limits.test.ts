import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ok } from "../../../domain/result.ts";
import { WmataApi } from "../../../transit/agencies/wmata/api.ts";
import { CallPace } from "../../../transit/agencies/wmata/call-pace.ts";
import { WMATA } from "../../support/agency/wmata.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";
import { hurryTimers } from "../../support/timers.ts";

// Fifty thousand real requests would be slow, so these count the calls that get through.
function countingApi(clock) {
  const sent = [];
  return {
    sent,
    api: new WmataApi("", "key", () => Promise.resolve(ok(sent.push(clock()))), clock),
  };
}

Deno.test("calls past the rate wait their turn, and those past the queue are refused", async () => {
  using _turns = hurryTimers(1000, 2000);
  const { api, sent } = countingApi(() => 0);
  const calls = Array.from({ length: 40 }, () => api.downloader()({ url: "" }));
  await calls[0];
  assert.equal(sent.length, 9);
  const refused = (await Promise.all(calls)).filter((reply) => !reply.ok);
  assert.deepEqual([sent.length, refused.length], [27, 13]);
  assert.match(refused[0].error.reason, /calls a second/);
});

Deno.test("single stops give way before the day's quota, and it comes back a day later", async () => {
  let now = 0;
  const { api } = countingApi(() => now);
  async function callsUntilRefused(priority) {
    for (let calls = 0;; calls++, now += 201) {
      if (!(await api.downloader(priority)({ url: "" })).ok) return calls;
    }
  }
  assert.deepEqual([await callsUntilRefused("optional"), await callsUntilRefused("shared")], [
    30_000,
    20_000,
  ]);
  now += 25 * 3_600_000;
  assert.ok((await api.downloader("optional")({ url: "" })).ok);
});

Deno.test("whatever is booked, no second holds ten calls, and bus stops never fill one", async () => {
  const bookings = fc.array(fc.tuple(fc.constantFrom("shared", "optional"), fc.nat(150)), {
    minLength: 60,
    maxLength: 200,
  });
  await fc.assert(
    fc.property(bookings, (calls) => {
      const pace = new CallPace();
      const turns = [];
      let now = 0;
      for (const [priority, later] of calls) {
        now += later;
        turns.push({ priority, at: pace.book(priority, now) });
      }
      for (const { at: from } of turns) {
        const second = turns.filter(({ at }) => at >= from && at < from + 1000);
        assert.ok(second.length <= 9);
        assert.ok(second.filter(({ priority }) => priority === "optional").length <= 5);
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

Deno.test("a flood of bus stops does not even delay the shared feeds", () => {
  const pace = new CallPace();
  for (let stop = 0; stop < 60; stop++) pace.book("optional", 0);
  assert.deepEqual([1, 2, 3, 4].map(() => pace.book("shared", 0)), [0, 0, 0, 0]);
});

const NO_BUSES = { body: '{"StopName":"Somewhere","Predictions":[]}' };

Deno.test("one rider's sixty stops leave another rider's stop to be had", async () => {
  using _turns = hurryTimers(1000, 2000);
  const now = Date.now();
  await using headway = await startWithAgency({
    // A rider's share would grow back while a busy machine serves the flood.
    platform: { clock: () => now },
    settings: { RATE_LIMIT_PER_MINUTE: "300", TRUSTED_PROXIES: "1" },
  });
  headway.agency.fault = (path) => path === WMATA.busPredictions ? NO_BUSES : undefined;
  const ask = async (address, stop) =>
    (await headway.rpc("tools/call", {
      name: "get_bus_predictions",
      arguments: { stopId: `${1_000_000 + stop}` },
    }, { headers: { "x-forwarded-for": address } })).result;
  const flood = Array.from({ length: 60 }, (_, stop) => ask("203.0.113.1", stop));
  await flood[30];
  assert.ok(!(await ask("203.0.113.2", 99)).isError);
  const replies = await Promise.all(flood);
  const refused = replies.filter(({ isError }) => isError);
  assert.equal(refused.length, 48);
  assert.match(refused[0].content[0].text, /your share.*Ask again in \d+ s/);
  const cached = replies.findIndex(({ isError }) => !isError);
  assert.ok(!(await ask("203.0.113.1", cached)).isError);
});

Deno.test("a Retry-After stops only the feed that got it, unless a shared feed is over the limit", async () => {
  await using headway = await startWithAgency();
  const { agency } = headway;
  const later = (status) => ({ status, headers: { "retry-after": "600" } });
  agency.fault = (path) =>
    ({ [WMATA.busPredictions]: later(429), [WMATA.busStops]: later(503) })[path];
  await headway.refusal("get_bus_predictions", { stopId: "1000001" });
  await headway.refusal("get_bus_stops");
  agency.fault = (path) => path === WMATA.busPredictions ? NO_BUSES : undefined;
  await headway.call("get_bus_routes");
  await headway.call("get_bus_predictions", { stopId: "1000002" });
  headway.skip(60);
  await headway.refusal("get_bus_predictions", { stopId: "1000001" });

  agency.fault = () => later(429);
  await headway.refusal("get_bus_positions");
  assert.match(
    await headway.refusal("get_bus_predictions", { stopId: "1000003" }),
    /asked for a pause/,
  );
});

Deno.test("an escalator does not hide the elevator that shares its name", async () => {
  const unit = (UnitType) => ({ UnitName: "A01N01", UnitType, StationCode: "A01" });
  const ElevatorIncidents = ["ELEVATOR", "ESCALATOR", "ESCALATOR"].map(unit);
  await using headway = await startWithAgency();
  headway.agency.fault = (path) =>
    path.endsWith("/ElevatorIncidents")
      ? { body: JSON.stringify({ ElevatorIncidents }) }
      : undefined;
  const { elevatorIncidents } = await headway.call("get_elevator_incidents", { city: "dc" });
  assert.deepEqual(elevatorIncidents.map(({ id, unitType }) => [id, unitType]), [
    ["A01N01-ELEVATOR", "ELEVATOR"],
    ["A01N01-ESCALATOR", "ESCALATOR"],
  ]);
});
