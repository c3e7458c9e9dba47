// Runs the MCP conformance scenarios that apply to any server. The others need the suite's own tools.
// Usage: deno run -A tests/conformance/server.ts
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { startHeadway } from "../support/headway.ts";
import { SUITE_COMMAND } from "./suite.ts";

const COMMON = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2026-07-28": [
    ...COMMON,
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
    "server-stateless",
  ],
  "2025-11-25": [...COMMON, "server-initialize", "ping"],
};
const EXPECTED_FAILURES = fileURLToPath(new URL("expected-failures.yml", import.meta.url));

await using headway = await startHeadway();
for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    const options = {
      "--url": `${headway.url}/mcp`,
      "--scenario": scenario,
      "--spec-version": version,
      "--expected-failures": EXPECTED_FAILURES,
    };
    const args = [...SUITE_COMMAND, "server", ...Object.entries(options).flat()];
    const { success, stdout } = await new Deno.Command(Deno.execPath(), {
      args,
      env: { NO_COLOR: "1" },
      stderr: "inherit",
    }).output();
    const output = new TextDecoder().decode(stdout);
    // The suite also exits with 0 when a scenario makes no check at all.
    const tally = /Passed: [1-9].*/.exec(output);
    assert.ok(success && tally, `${version} ${scenario}:\n${output}`);
    console.log(`${version} ${scenario}: ${tally[0]}`);
  }
}
