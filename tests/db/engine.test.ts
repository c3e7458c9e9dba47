import assert from "node:assert/strict";
import { Engine } from "../../db/engine.ts";
import { ok } from "../../domain/result.ts";
import { DATA_DIR, spawnHeadway, taskArguments } from "../support/headway.ts";

const engine = new Engine(DATA_DIR);
const row = async (sql, parameters) =>
  (await engine.use(async (database) => ok(await database.row(sql, parameters)))).value;

Deno.test("values are bound, and come back as plain numbers, text and lists", async () => {
  const values = { a: "'; --", b: 2 ** 40, c: 0.5, d: [1, 2 ** 40], e: [], f: null, g: true };
  const sql = "SELECT $a a, $b b, $c c, $d d, $e e, $f f, $g g";
  assert.deepEqual(await row(sql, { ...values, unused: 1 }), values);
});

Deno.test("it works in UTC, installs no extension and spills into the data folder", async () => {
  const settings = await row(`SELECT current_setting('TimeZone') AS zone,
    current_setting('autoinstall_known_extensions') AS installs,
    current_setting('temp_directory') AS spill`);
  assert.deepEqual([settings.zone, settings.installs], ["UTC", false]);
  assert.ok(settings.spill.startsWith(DATA_DIR));
});

Deno.test("a missing file is an error that does not show its path", async () => {
  const { error } = await engine.use((database) =>
    database.row("FROM read_parquet($path)", { path: `${DATA_DIR}/gone.parquet` })
  );
  assert.match(error.message, /^A file in DATA_DIR could not be read/);
});

Deno.test("rows that break off are an error, and never pass for all of them", async () => {
  const count = (sql, onBatch = () => {}, signal = undefined) =>
    engine.use(async (database) => {
      let rows = 0;
      for await (const batch of database.batches(sql)) onBatch(rows += batch.length);
      return ok(rows);
    }, signal);
  const numbers = "FROM range(1000000) AS numbers(n)";
  assert.deepEqual(await count(`SELECT n ${numbers}`), ok(1_000_000));

  let given = 0;
  const failing = `SELECT if(n = 900000, error('late'), n) ${numbers}`;
  assert.match((await count(failing, (rows) => given = rows)).error.message, /^The rows broke off/);
  assert.ok(given > 0);

  const stop = new AbortController();
  assert.equal((await count(numbers, () => stop.abort(), stop.signal)).error.kind, "cancelled");
});

Deno.test("without its native library the on-time tools say why, and the others work", async () => {
  const args = taskArguments("start").filter((argument) => argument !== "--allow-ffi");
  await using headway = await spawnHeadway({}, args);
  assert.match(await headway.refusal("route_otp_summary", {}), /need DuckDB.*--allow-ffi/);
  const { results } = await headway.call("search_stations", { city: "nyc", query: "Astor" });
  assert.ok(results.length > 0);
});

Deno.test("DuckDB loads on a system whose C library is not the one that Deno runs on", async () => {
  const script = `
    const libc = (await import("detect-libc")).default;
    libc.familySync = () => Deno.build.env === "musl" ? "glibc" : "musl";
    const { Engine } = await import("./db/engine.ts");
    const answer = await new Engine(${
    JSON.stringify(DATA_DIR)
  }).use((db) => db.row("SELECT 42 AS n"));
    console.log(JSON.stringify(answer));`;
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", script] }).output();
  assert.equal(new TextDecoder().decode(stdout).trim(), '{"n":42}');
});
