import assert from "node:assert/strict";

/** Runs the launcher as on `platform`, interrupts it, and says which signals it passed on. */
async function signalsPassedOn(platform) {
  const script = `
    const children = require("node:child_process");
    children.spawn = () => ({ on() {}, kill: (signal) => console.log(signal) });
    require("node:module").syncBuiltinESMExports();
    Object.defineProperty(process, "platform", { value: "${platform}" });
    import("./bin/headway.js").then(() => process.emit("SIGINT"));`;
  const { stdout, success } = await new Deno.Command("node", { args: ["-e", script] }).output();
  assert.ok(success);
  return new TextDecoder().decode(stdout).trim();
}

Deno.test("on Windows the launcher leaves Ctrl+C to Deno, which then has time to write", async () => {
  assert.deepEqual([await signalsPassedOn("linux"), await signalsPassedOn("win32")], [
    "SIGINT",
    "",
  ]);
});
