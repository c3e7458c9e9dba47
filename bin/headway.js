#!/usr/bin/env node
// The `headway` command: runs main.ts on the Deno that npm installed beside this package.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";

/** @type {(name: string) => string} */
const inPackage = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

/**
 * The binary itself, because the deno package's own launcher does not pass signals on.
 * @returns {string}
 */
function findDeno() {
  try {
    return createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
  } catch {
    return "deno";
  }
}

const config = inPackage("deno.json");
const flags = JSON.parse(readFileSync(config, "utf8")).tasks.start.match(/--\S+/g);
const args = ["run", "--quiet", "--frozen", "--config", config, ...flags, inPackage("main.ts")];
const child = spawn(findDeno(), [...args, ...process.argv.slice(2)], { stdio: "inherit" });

// On Windows, Ctrl+C reaches Deno by itself, and kill would end it before it has written.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
child.on("error", ({ message }) => {
  console.error(`Cannot start Deno (${message}). Install it with: npm install deno`);
  process.exit(1);
});
