import assert from "node:assert/strict";
import { SETTING_NAMES } from "../../config.ts";
import { ROOT, spawnHeadway, startHeadway } from "../support/headway.ts";
import { startPretendGitHub } from "../support/pretend-github.ts";
import { oauthClient } from "./visitor.ts";

async function signedIn(headway) {
  const { access_token } = await oauthClient(headway.url).signIn();
  return { headers: { authorization: `Bearer ${access_token}` } };
}

Deno.test("hosted clients' origins reach the 401 challenge; a stranger's does not", async () => {
  await using github = startPretendGitHub();
  await using headway = await startHeadway(github.settings);
  for (const path of ["/mcp", "/sse"]) {
    for (const origin of ["https://claude.ai", "https://chatgpt.com", "https://vscode.dev"]) {
      const { status, headers } = await headway.rpc("tools/list", {}, {
        path,
        headers: { origin },
      });
      assert.equal(status, 401);
      assert.match(headers.get("www-authenticate"), /oauth-protected-resource\/mcp"/);
      assert.match(headers.get("access-control-expose-headers"), /WWW-Authenticate/);
    }
  }
  const stranger = { headers: { origin: "https://other.example" } };
  assert.equal((await headway.rpc("tools/list", {}, stranger)).status, 403);
});

Deno.test("a signed-in 2026-07-28 client gets the tools, with the fields it insists on", async () => {
  await using github = startPretendGitHub();
  await using headway = await startHeadway(github.settings);
  const { result } = await headway.rpc("tools/list", {}, await signedIn(headway));
  assert.ok(result.tools.length > 0 && result.ttlMs > 0);
  assert.equal(result.resultType, "complete");
  assert.match(result.cacheScope, /^(public|private)$/);
});

Deno.test("each signed-in user has a rate limit of their own", async () => {
  await using github = startPretendGitHub();
  await using headway = await startHeadway({ ...github.settings, RATE_LIMIT_PER_MINUTE: "6" });
  const ada = await signedIn(headway);
  github.user = { id: 502, login: "grace" };
  const grace = await signedIn(headway);
  const statuses = [];
  for (const user of [...Array(7).fill(ada), grace]) {
    statuses.push((await headway.rpc("prompts/list", {}, user)).status);
  }
  assert.deepEqual(statuses, [200, 200, 200, 200, 200, 200, 429, 200]);
});

Deno.test("the operator's trips reach only OTP_ALLOWED_USERS, by tool or completion", async (t) => {
  const path = await Deno.makeTempFile({ suffix: ".csv" });
  await using _removal = { [Symbol.asyncDispose]: () => Deno.remove(path) };
  const sample = await Deno.readTextFile(`${ROOT}data/trips.csv`);
  await Deno.writeTextFile(path, sample.replaceAll("R-12,Route 12", "R-77,Route 77"));
  await using github = startPretendGitHub();
  const completion = {
    ref: { type: "ref/prompt", name: "otp-standup" },
    argument: { name: "route", value: "" },
  };
  const tools = [
    ["route_otp_summary", {}],
    ["list_late_trips", {}],
    ["data_quality_report", {}],
    ["rank_routes", {}],
    ["otp_breakdown", { by: "day" }],
  ];
  const cases = [
    [{ OTP_ALLOWED_USERS: "Ada" }, true],
    [{ ALLOWED_USERS: "501" }, true],
    [{ ALLOWED_USERS: "ada", OTP_ALLOWED_USERS: "grace" }, false],
    [{}, false],
  ];
  for (const [lists, mayRead] of cases) {
    await t.step(JSON.stringify(lists), async () => {
      await using headway = await startHeadway({
        ...github.settings,
        ...lists,
        OTP_TRIPS_CSV: path,
      });
      const user = await signedIn(headway);
      for (const options of [user, { ...user, legacy: true }]) {
        for (const [name, args] of tools) {
          if (mayRead) await headway.call(name, args, options);
          else assert.match(await headway.refusal(name, args, options), /OTP_ALLOWED_USERS/);
        }
        const { result } = await headway.rpc("completion/complete", completion, options);
        assert.equal(result.completion.values.some((route) => route.includes("77")), mayRead);
      }
    });
  }
});

Deno.test("production and preview do not start without sign-in, https and a state key", async () => {
  const complete = {
    GITHUB_CLIENT_ID: "id",
    GITHUB_CLIENT_SECRET: "secret",
    MCP_PUBLIC_ORIGIN: "https://transit.example",
    MCP_REQUEST_STATE_KEY: "k".repeat(32),
  };
  for (const ENVIRONMENT of ["production", "preview"]) {
    for (const name of Object.keys(complete)) {
      await assert.rejects(startHeadway({ ...complete, ENVIRONMENT, [name]: "" }), RegExp(name));
    }
  }
  await assert.rejects(
    spawnHeadway({ ENVIRONMENT: "production", GITHUB_CLIENT_ID: "", MCP_REQUEST_STATE_KEY: "" }),
    /GITHUB_CLIENT_ID.*MCP_PUBLIC_ORIGIN.*MCP_REQUEST_STATE_KEY/s,
  );
});

Deno.test(".env.example names every setting, and no other", async () => {
  const example = await Deno.readTextFile(`${ROOT}.env.example`);
  const names = [...example.matchAll(/^(?:# )?([A-Z_]+)=/gm)].map(([, name]) => name);
  assert.deepEqual(names.toSorted(), SETTING_NAMES.toSorted());
});
