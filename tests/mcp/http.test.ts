import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { WMATA } from "../support/agency/wmata.ts";
import { startHeadway } from "../support/headway.ts";
import { startWithAgency } from "../support/pretend-agency.ts";
import { rpcRequest } from "../support/rpc.ts";

const SEARCH = ["search_stations", { city: "nyc", query: "Astor" }];

async function send(url, init) {
  const response = await fetch(url, init);
  return Object.assign(response, { content: await response.text() });
}

Deno.test("the HTTP edges", async (t) => {
  await using headway = await startHeadway({ MCP_ALLOWED_ORIGIN_HOSTNAMES: "friend.example" });
  const post = (body, headers) =>
    send(`${headway.url}/mcp`, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...headers },
    });

  await t.step(
    "/sse is an alias, and 2025 clients get plain JSON whatever they accept",
    async () => {
      const expected = await headway.call(...SEARCH);
      for (
        const way of [{ path: "/sse" }, { legacy: true, headers: { accept: "*/*" } }, {
          legacy: true,
          headers: { accept: "application/json" },
          meta: { progressToken: 1 },
        }]
      ) {
        assert.deepEqual(await headway.call(...SEARCH, way), expected);
      }
      const { status, content } = await post(
        '{"jsonrpc":"2.0","method":"notifications/initialized"}',
      );
      assert.deepEqual([status, content], [202, ""]);
    },
  );
  await t.step("old transports get 405 with Allow", async () => {
    for (
      const line of [
        "GET /mcp",
        "DELETE /mcp",
        "PUT /mcp",
        "GET /sse",
        "POST /sse/",
        "POST /sse/message",
      ]
    ) {
      const [method, path] = line.split(" ");
      const { status, headers } = await send(headway.url + path, { method });
      assert.deepEqual([status, headers.get("allow")], [405, "POST, OPTIONS"], line);
    }
  });
  await t.step("an allowed origin gets CORS, and any other 403", async () => {
    const preflight = (origin) =>
      send(`${headway.url}/mcp`, {
        method: "OPTIONS",
        headers: { origin, "access-control-request-headers": "mcp-method,authorization" },
      });
    for (const origin of ["https://claude.ai", "https://friend.example"]) {
      const { status, headers } = await preflight(origin);
      assert.deepEqual([status, headers.get("access-control-allow-origin")], [204, origin]);
      assert.match(headers.get("access-control-allow-headers"), /mcp-method/);
      assert.equal(
        (await headway.rpc("tools/list", {}, { headers: { origin } })).headers.get(
          "access-control-allow-origin",
        ),
        origin,
      );
    }
    for (const origin of ["https://claude.ai.other.example", "http://claude.ai", "null"]) {
      assert.deepEqual([(await preflight(origin)).status, (await post("{}", { origin })).status], [
        403,
        403,
      ]);
    }
  });
  await t.step("a Host off the list gets 403", async () => {
    for (const host of ["other.example", "localhost.other.example:80"]) {
      const [reply] = await once(
        request(`${headway.url}/mcp`, { method: "POST", headers: { host } }).end("{}"),
        "response",
      );
      assert.equal(reply.resume().statusCode, 403);
    }
  });
  await t.step("bad, huge and streamed huge bodies are refused", async () => {
    const huge = `"${"x".repeat(1 << 20)}"`;
    const statuses = [];
    for (
      const body of [
        "{",
        "[]",
        "7",
        JSON.stringify(Array(21).fill({})),
        huge,
        new Blob([huge]).stream(),
      ]
    ) statuses.push((await post(body)).status);
    assert.deepEqual(statuses, [400, 400, 400, 400, 413, 413]);
  });
  await t.step("bad arguments are named, and unknown ones are owned up to", async () => {
    assert.match(
      await headway.refusal("search_stations", { city: "nyc", query: "x".repeat(201) }),
      /query.*200/,
    );
    assert.match(
      await headway.refusal("search_stations", { city: "paris", query: "x" }),
      /'paris'. Use dc .* or nyc/,
    );
    assert.match(
      (await headway.call("search_stations", { ...SEARCH[1], lmit: 1 })).warnings.join(),
      /no such argument: lmit/,
    );
    assert.equal(
      (await headway.rpc("tools/call", { name: "nope", arguments: {} })).error.code,
      -32_602,
    );
  });
  await t.step("stations are cached for long, and incidents not at all", async () => {
    await using live = await startWithAgency();
    const hints = async (uri) =>
      (({ ttlMs, cacheScope }) => [ttlMs, cacheScope])(
        (await live.rpc("resources/read", { uri })).result,
      );
    assert.deepEqual([
      await hints("transit://stations/nyc/127"),
      await hints("transit://incidents/nyc"),
    ], [[3_600_000, "public"], [0, "private"]]);
    assert.equal(
      (await headway.rpc("resources/read", { uri: "transit://incidents/nyc" })).error.code,
      -32_603,
    );
  });
  await t.step("/info says what is served", async () => {
    const info = await (await fetch(`${headway.url}/info`)).json();
    assert.deepEqual(Object.keys(info), [
      "name",
      "version",
      "protocolVersion",
      "cities",
      "tools",
      "endpoints",
      "authentication",
    ]);
    assert.deepEqual([info.tools.length, info.endpoints.mcp, info.authentication], [
      28,
      `${headway.url}/mcp`,
      { type: "none" },
    ]);
  });
});

Deno.test("/health gives each feed's last state and calls no agency", async () => {
  await using headway = await startWithAgency();
  headway.agency.fault = (path) => path === WMATA.busStops ? { status: 500 } : undefined;
  await Promise.all([headway.call("get_bus_routes"), headway.refusal("get_bus_stops")]);
  const { feeds } = await (await fetch(`${headway.url}/health`)).json();
  const used = feeds.filter(({ state }) => state !== "unused").map(({ name, state }) =>
    `${name}: ${state}`
  );
  assert.deepEqual([used, headway.agency.requests.length], [[
    "WMATA's bus routes: ok",
    "WMATA's bus stops: failing",
  ], 2]);
});

Deno.test("each request logs one line, with nothing of the rider's in it", async () => {
  await using headway = await startWithAgency();
  await headway.call("find_nearby", { city: "nyc", latitude: 40.7484, longitude: -73.9857 }, {
    headers: { authorization: "Bearer secret" },
  });
  await headway.refusal("search_stations", { city: "Astoria", query: "home" });
  await headway.refusal("search_stations", {});
  await headway.call("get_all_stations", { city: "nyc" }, { meta: { progressToken: 1 } });
  await send(`${headway.url}/secret?code=secret`);
  const lines = [];
  while (lines.length < 5) lines.push(await headway.nextLog());
  assert.deepEqual(lines.map(({ tool, outcome }) => `${tool} ${outcome}`), [
    "find_nearby ok",
    "search_stations not_found",
    "search_stations invalid",
    "get_all_stations ok",
    "undefined refused",
  ]);
  assert.deepEqual(Object.keys(lines[0]), [
    "time",
    "method",
    "route",
    "status",
    "rpc",
    "tool",
    "outcome",
    "durationMs",
  ]);
  assert.doesNotMatch(JSON.stringify(lines), /40\.7484|secret|Astoria|home/);
});

for (const legacy of [false, true]) {
  Deno.test(`a ${legacy ? 2025 : 2026} client that leaves a progress stream cancels its own wait`, async () => {
    await using headway = await startWithAgency();
    headway.agency.fault = (path) => path === WMATA.timetable ? "trickle" : undefined;
    const params = { name: "get_all_stations", arguments: { city: "dc" } };
    const { body } = await fetch(
      `${headway.url}/mcp`,
      rpcRequest("tools/call", params, { legacy, meta: { progressToken: 1 } }),
    );
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    assert.match((await reader.read()).value, /notifications\/progress/);
    await reader.cancel();
    assert.equal((await headway.nextLog()).outcome, "cancelled");
  });
}

Deno.test("past the rate limit comes 429 with Retry-After, until the minute is over", async () => {
  await using headway = await startHeadway({ RATE_LIMIT_PER_MINUTE: "2" });
  const list = (index) =>
    headway.rpc("prompts/list", {}, { headers: { "x-forwarded-for": `203.0.113.${index}` } });
  const replies = [await list(1), await list(2), await list(3)];
  assert.deepEqual(replies.map(({ status }) => status), [200, 200, 429]);
  headway.skip(+replies[2].headers.get("retry-after"));
  assert.equal((await list(4)).status, 200);
});
