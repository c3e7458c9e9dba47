// Runs the MCP conformance suite's authorization scenarios, playing the browser that they wait for.
// Usage: deno run -A tests/conformance/authorization.ts
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { CLAUDE_CODE, oauthClient, Visitor } from "../auth/visitor.ts";
import { freePort, startHeadway } from "../support/headway.ts";
import { startPretendGitHub } from "../support/pretend-github.ts";
import { SUITE_COMMAND } from "./suite.ts";

const SCENARIOS = ["authorization-server-metadata-endpoint", "authorization-code-grant"];

async function runSuite(issuer, clientId) {
  const options = {
    "--url": issuer,
    "--resource": `${issuer}/mcp`,
    "--port": `${freePort()}`,
    "--client-id": clientId,
  };
  await using suite = new Deno.Command(Deno.execPath(), {
    args: [...SUITE_COMMAND, "authorization", ...Object.entries(options).flat()],
    env: { NO_COLOR: "1" },
    stdout: "piped",
  }).spawn();
  let output = "";
  for await (const line of createInterface({ input: Readable.fromWeb(suite.stdout) })) {
    console.log(line);
    output += `${line}\n`;
    if (!line.startsWith(`${issuer}/authorize?`)) continue;
    const visitor = new Visitor(issuer);
    await visitor.visit((await visitor.approve(line)).href);
  }
  assert.ok((await suite.status).success, "the conformance suite failed");
  // The suite also exits with 0 when it skips a scenario.
  for (const name of SCENARIOS) assert.match(output, RegExp(`${name}: [1-9]\\d* passed, 0 failed`));
}

await using github = startPretendGitHub();
await using headway = await startHeadway({ ...github.settings, DCR_SUNSET: "2999-01-01" });
// Public clients only: the suite sends no secret to a server that also offers the method "none".
const registered = await oauthClient(headway.url).register({
  redirect_uris: ["http://127.0.0.1/callback"],
  token_endpoint_auth_method: "none",
});
for (const clientId of [CLAUDE_CODE, registered.client_id]) await runSuite(headway.url, clientId);
