import assert from "node:assert/strict";
import { mtaPath } from "../support/agency/mta.ts";
import { startHeadway } from "../support/headway.ts";
import { startAgency, startWithAgency } from "../support/pretend-agency.ts";
import { hurryTimers } from "../support/timers.ts";

const call = (id, name, args) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: args },
});
const post = ({ url }, body) =>
  fetch(`${url}/mcp`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });

Deno.test("a batch answers each of its calls, even one that it cancels or whose id repeats", async () => {
  await using headway = await startWithAgency();
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 7 } };
  const search = call(7, "search_stations", { city: "nyc", query: "Astor" });
  const batch = [call(7, "get_incidents", { city: "nyc" }), cancel, search];
  const replies = await (await post(headway, batch)).json();
  assert.deepEqual(replies.map(({ id, result }) => [id, result.isError]), [[7, undefined], [
    7,
    undefined,
  ]]);
  assert.equal((await (await post(headway, [search])).json()).length, 1);
  const quiet = await post(headway, [cancel]);
  assert.deepEqual([quiet.status, await quiet.text()], [202, ""]);
});

Deno.test("the calls of a batch take turns", async () => {
  await using headway = await startWithAgency();
  let askedMeanwhile;
  headway.agency.fault = async (path) => {
    if (path !== mtaPath("gtfs-l")) return;
    await new Promise((resolve) => setTimeout(resolve, 100));
    askedMeanwhile = headway.agency.count(mtaPath("gtfs-g"));
  };
  const boards = ["L08", "G30"].map((stationName, id) =>
    call(id, "get_station_predictions", { city: "nyc", stationName })
  );
  await (await post(headway, boards)).json();
  assert.deepEqual([askedMeanwhile, headway.agency.count(mtaPath("gtfs-g"))], [0, 1]);
});

Deno.test("no reply is many times the size of its request", async () => {
  await using headway = await startHeadway();
  const long = "a".repeat(500_000);
  const many = Object.fromEntries(Array.from({ length: 40_000 }, (_, key) => [`k${key}`, 1]));
  const complete = (name, argument, value) => ["completion/complete", {
    ref: { type: "ref/prompt", name },
    argument: { name: argument, value },
    context: { arguments: { city: "nyc" } },
  }];
  for (
    const [method, params, options] of [
      complete("accessibility-check", "stationNames", `${long},`),
      complete("commute-planner", "fromStation", long),
      complete("otp-standup", "route", long),
      ["prompts/get", { name: "service-briefing", arguments: many }],
      ["tools/call", { name: "get_incidents", arguments: many }],
      ["tools/list", {}, { capabilities: { experimental: many } }],
      ["tools/call", { name: "route_otp_summary", arguments: {} }, {
        meta: { progressToken: long },
      }],
    ]
  ) {
    const { text } = await headway.rpc(method, params, options);
    assert.ok(text.length < 20_000, `${method}: ${text.length} characters`);
  }
});

Deno.test("a completion with no city loads only the first few", async () => {
  await using agency = await startAgency();
  const cities = Array.from(
    { length: 20 },
    (_, n) => ({ code: `c${n}`, name: `City ${n}`, gtfsUrl: `${agency.url}/city${n}.zip` }),
  );
  Deno.writeTextFileSync(agency.settings.CITIES_FILE, JSON.stringify(cities));
  await using headway = await startHeadway(agency.settings);
  const { result } = await headway.rpc("completion/complete", {
    ref: { type: "ref/prompt", name: "commute-planner" },
    argument: { name: "fromStation", value: "Astor" },
  });
  assert.ok(result.completion.values.includes("Astor Pl"));
  assert.deepEqual(agency.requests.filter((path) => path.startsWith("/city")), ["/city0.zip"]);

  let [underWay, most] = [0, 0];
  const four = Promise.withResolvers();
  agency.fault = async () => {
    most = Math.max(most, ++underWay);
    if (underWay === 4) four.resolve();
    await four.promise;
    // Time for a fifth to begin, if it may.
    await new Promise((resolve) => setTimeout(resolve, 100));
    underWay--;
  };
  await Promise.all(cities.map(({ code }) => headway.refusal("get_all_stations", { city: code })));
  assert.equal(most, 4, "and twenty questions load four at a time");
});

Deno.test("a body that is never finished gets 408, wherever it is posted", async () => {
  await using open = await startHeadway();
  await using guarded = await startHeadway({
    GITHUB_CLIENT_ID: "id",
    GITHUB_CLIENT_SECRET: "secret",
  });
  using _bodyDeadline = hurryTimers(10_000);
  async function sendHalf({ url }, path, framing) {
    using connection = await Deno.connect({ hostname: "127.0.0.1", port: +new URL(url).port });
    const request = `POST ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\n${framing}`;
    await connection.write(new TextEncoder().encode(request));
    const reply = new Uint8Array(4000);
    await connection.read(reply);
    assert.match(new TextDecoder().decode(reply), /^HTTP\/1.1 408.*connection: close/s, path);
  }
  const declared = "content-length: 50\r\n\r\n{";
  await Promise.all([
    sendHalf(open, "/mcp", declared),
    sendHalf(open, "/mcp", "transfer-encoding: chunked\r\n\r\n1\r\n{\r\n"),
    ...["/token", "/revoke", "/register", "/authorize"].map((path) =>
      sendHalf(guarded, path, declared)
    ),
  ]);
});
