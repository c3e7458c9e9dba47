/** Deno's arguments for the MCP conformance suite, which stays out of the project's lock file. */
export const SUITE_COMMAND = [
  "run",
  "--quiet",
  "--no-config",
  "--no-lock",
  "-A",
  "npm:@modelcontextprotocol/conformance@0.2.0-alpha.12",
];
