import { fileURLToPath } from "node:url";

const FOLDER = fileURLToPath(new URL("suite/", import.meta.url));

/** Deno's arguments for the MCP conformance suite, which has a lock file of its own. */
export const SUITE_COMMAND = [
  "run",
  "--quiet",
  "--frozen",
  `--config=${FOLDER}deno.json`,
  "-A",
  `${FOLDER}main.js`,
];
