import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSettings } from "../../config.ts";
import { wireServer } from "../../main.ts";
import { compileOnce } from "./compile.ts";
import { rpcClient } from "./rpc.ts";

export const ROOT = new URL("../../", import.meta.url).pathname;

/** Nothing listens on port 1, so a setting that a test leaves out reaches nobody. */
const NOWHERE = "http://127.0.0.1:1";

/** Stands in for the user's data folder until the test file ends. */
export const DATA_DIR = Deno.makeTempDirSync({ prefix: "headway-data-" });
addEventListener("unload", () => Deno.removeSync(DATA_DIR, { recursive: true }));

/** Development on a loopback port, with every outside address pointed nowhere. */
export function baseSettings(port) {
  return {
    ENVIRONMENT: "development",
    PORT: `${port}`,
    MCP_PUBLIC_ORIGIN: `http://127.0.0.1:${port}`,
    RATE_LIMIT_PER_MINUTE: "0",
    DATA_DIR,
    MTA_API_URL: NOWHERE,
    MTA_GTFS_URL: NOWHERE,
    MTA_STATIONS_URL: NOWHERE,
    NYC_ARCHIVE_URL: NOWHERE,
    HISTORY_FETCH_DAYS: "0",
    WMATA_API_URL: NOWHERE,
    MTA_BUS_URL: NOWHERE,
    CATALOG_URL: "off",
    CATALOG_STREETS: "off",
    NYC_STREETS_URL: "off",
    DC_STREETS_URL: "off",

    GITHUB_URL: NOWHERE,
    GITHUB_API_URL: NOWHERE,
  };
}

/**
 * The whole server in this process. `platform` replaces parts of main.ts's `Platform`, or gives a
 * `kv` to share; `skip(seconds)` moves its real-time clock. Use with `await using`.
 */
export async function startHeadway(settings = {}, platform = {}) {
  const handlers = [];
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request, info) => handlers[0](request, info),
  );
  const url = `http://127.0.0.1:${server.addr.port}`;
  const read = readSettings({ ...baseSettings(server.addr.port), ...settings }, "server");
  if (!read.ok) {
    await server.shutdown();
    throw new Error(read.error);
  }
  const kv = platform.kv ?? await Deno.openKv(read.value.KV_PATH ?? ":memory:");
  const [logs, background] = [[], []];
  let skippedMs = 0;
  handlers.push(
    await wireServer(read.value, {
      clock: () => Date.now() + skippedMs,
      fetch,
      compile: compileOnce,
      openKv: () => Promise.resolve(kv),
      inBackground: (task) => background.push(task),
      log: (line) => logs.push(line),
      ...platform,
    }),
  );
  async function stop() {
    await server.shutdown();
    if (!platform.kv) kv.close();
  }
  return {
    url,
    kv,
    logs,
    ...rpcClient(url),
    async nextLog() {
      while (logs.length === 0) await new Promise((resolve) => setTimeout(resolve, 5));
      return JSON.parse(logs.shift());
    },
    skip: (seconds) => skippedMs += seconds * 1000,
    /** Background tasks wait for this, so that a test decides when they run. Gives their number. */
    runBackground: async () =>
      (await Promise.all(background.splice(0).map((task) => task()))).length,
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

/**
 * A port for another process to listen on. It is below those that the system gives out for port 0,
 * and a folder claims it until this file ends, so no test that runs meanwhile can take it.
 */
export function freePort() {
  while (true) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    const claim = join(tmpdir(), `headway-port-${port}`);
    try {
      Deno.listen({ hostname: "127.0.0.1", port }).close();
      Deno.mkdirSync(claim);
    } catch (thrown) {
      if (["AddrInUse", "AlreadyExists"].includes(thrown.name)) continue;
      throw thrown;
    }
    addEventListener("unload", () => Deno.removeSync(claim));
    return port;
  }
}

/** The arguments of `deno task NAME`, less the task runner, which a signal would stop instead. */
export function taskArguments(name) {
  const { tasks } = JSON.parse(Deno.readTextFileSync(`${ROOT}deno.json`));
  return tasks[name].split(" ").slice(1);
}

/**
 * The server as a process of its own. `PORT` and `KV_PATH` may be given, to restart it in place.
 * Its output is read from `readsLog` on, which may be a promise.
 */
export async function spawnHeadway(settings = {}, args = taskArguments("start"), readsLog) {
  const port = settings.PORT ?? freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = new Deno.Command(Deno.execPath(), {
    args,
    cwd: ROOT,
    env: { KV_PATH: ":memory:", ...baseSettings(port), ...settings },
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  let [output, hasEnded] = ["", false];
  const drained = [child.stdout, child.stderr].map(async (stream) => {
    await readsLog;
    // Whole lines only, so that one stream never lands in the middle of the other's line.
    let partial = "";
    for await (const text of stream.pipeThrough(new TextDecoderStream())) {
      const lines = partial + text;
      const end = lines.lastIndexOf("\n") + 1;
      output += lines.slice(0, end);
      partial = lines.slice(end);
      if (output.length > 2e6) output = output.slice(-1e6);
    }
    output += partial;
  });
  const ended = Promise.all([child.status, ...drained]).then((
    [status],
  ) => (hasEnded = true, status));
  const isUp = () => fetch(`${url}/health`).then((response) => response.text(), () => false);
  while (!await isUp()) {
    if (hasEnded) throw new Error(`Headway did not start:\n${output}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  function stop(signal = "SIGKILL") {
    if (!hasEnded) child.kill(signal);
    return ended;
  }
  return {
    url,
    port,
    pid: child.pid,
    exited: child.status,
    ...rpcClient(url),
    output: () => output,
    stop,
    [Symbol.asyncDispose]: () => stop(),
  };
}
