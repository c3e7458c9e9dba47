import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { simulateRailway } from "../../support/agency/simulated-railway.ts";
import { baseSettings, ROOT, spawnHeadway, taskArguments } from "../../support/headway.ts";
import { tempHistory } from "../../support/history.ts";
import { startAgency } from "../../support/pretend-agency.ts";
import { assertTrue, readBack } from "../../support/recorder.ts";

const railway = simulateRailway();

function spawn(args, env) {
  const child = new Deno.Command(Deno.execPath(), {
    args,
    cwd: ROOT,
    env: { KV_PATH: ":memory:", NO_COLOR: "1", ...baseSettings(1), ...env },
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const ended = child.output().then(({ code, stdout, stderr }) => ({
    code,
    said: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr),
  }));
  return { child, ended };
}

const task = (name, env, ...args) => spawn([...taskArguments(name), ...args], env);

async function until(isSo) {
  for (let tries = 0; !await isSo(); tries++, await sleep(20)) assert.ok(tries < 3000, `${isSo}`);
}

/** Each poll finds the railway half a minute further on. */
async function fastRailway() {
  const [agency, history] = [await startAgency(), await tempHistory()];
  const now = () => NOW_SECONDS + 30 * agency.count(RIVERTON.tripUpdates);
  agency.fault = (path) =>
    path === RIVERTON.tripUpdates ? { body: railway.combined(now()) } : undefined;
  return {
    now,
    dataDir: history.dataDir,
    settings: {
      ...agency.settings,
      DATA_DIR: history.dataDir,
      RECORD_CITIES: "Riverton",
      RECORD_EVERY_SECONDS: "0.02",
    },
    read: () => readBack(history.store, "riverton", "1"),
    async [Symbol.asyncDispose]() {
      await agency.stop();
      await history[Symbol.asyncDispose]();
    },
  };
}

Deno.test("record, killed and started again, leaves a coverage gap and repeats nothing", async () => {
  await using live = await fastRailway();
  const stoppedAt = [];
  for (const [minutes, signal] of [[30, "SIGKILL"], [60, "SIGTERM"]]) {
    const { child, ended } = task("record", live.settings);
    await until(() => live.now() >= NOW_SECONDS + minutes * 60).finally(() => child.kill(signal));
    const { code, said } = await ended;
    assert.match(said, /Recording riverton\./);
    assert.equal(code === 0, signal === "SIGTERM");
    stoppedAt.push(live.now());
  }
  const found = await live.read();
  assert.equal(found.heard.length, 2);
  assert.equal(found.heard[1].to, stoppedAt[1], "a stop that is asked for loses nothing");
  assert.ok(assertTrue(found, railway, 40) > 50);
});

Deno.test("serve records when told to, and shows a store that fails on /health", async () => {
  await using live = await fastRailway();
  Deno.writeTextFileSync(`${live.dataDir}/history`, "");
  await using headway = await spawnHeadway(live.settings);
  const recorder = async () => (await (await fetch(`${headway.url}/health`)).json()).recorders[0];
  await until(async () => (await recorder()).visitsWaiting > 10 && (await recorder()).failure);
  assert.match((await recorder()).failure, /History in DATA_DIR could not be/);
  Deno.removeSync(`${live.dataDir}/history`);
  assert.ok((await headway.stop("SIGTERM")).success);
  const found = await live.read();
  assert.deepEqual(found.heard, [{ from: NOW_SECONDS + 30, to: live.now() }]);
  assert.ok(assertTrue(found, railway, 40) > 5);
});

Deno.test("record says what is wrong with its settings", async () => {
  await using agency = await startAgency();
  agency.setRiverton({ tripUpdatesUrl: undefined });
  const cases = [
    [{}, /Name the cities to record in RECORD_CITIES/],
    [{ RECORD_CITIES: "nyc, paris" }, /RECORD_CITIES names 'paris'.*riverton/],
    [{ RECORD_CITIES: "riverton" }, /no tripUpdatesUrl/],
    [{ RECORD_CITIES: "dc", WMATA_API_KEY: "" }, /WMATA_API_KEY is required to record dc/],
    [
      { RECORD_CITIES: "nyc", RECORD_EVERY_SECONDS: "30s" },
      /RECORD_EVERY_SECONDS must be a number/,
    ],
  ];
  for (const [settings, expected] of cases) {
    const { code, said } = await task("record", { ...agency.settings, ...settings }).ended;
    assert.equal(code, 1);
    assert.match(said, expected);
  }
});

Deno.test("import reports what it found, and names the files that it passed over", async () => {
  await using live = await fastRailway();
  const folder = Deno.makeTempDirSync({ dir: live.dataDir });
  Deno.writeTextFileSync(`${folder}/error.pb`, "<Error>NoSuchKey</Error>");
  Deno.writeFileSync(`${folder}/cut.pb`, railway.combined(NOW_SECONDS).slice(0, 200));
  const run = (city) => task("import", live.settings, city, folder).ended;
  const empty = await run("riverton");
  assert.equal(empty.code, 1);
  assert.match(empty.said, /No stop visit was found/);

  for (let now = NOW_SECONDS; now <= NOW_SECONDS + 1800; now += 30) {
    Deno.writeFileSync(`${folder}/${now}.pb`, railway.combined(now));
  }
  const { code, said } = await run("riverton");
  const timed = (await live.read()).visits.filter(({ time_source }) => time_source);
  assert.equal(code, 0);
  assert.match(said, new RegExp(`Imported ${timed.length} stop visits`));
  assert.match(said, /100% of the trips matched/);
  assert.match(said, /Covered for 30 minutes, with 0 coverage gaps/);
  assert.match(said, /Passed over cut.pb and error.pb. It is damaged/);
  assert.match(
    (await run("nyc")).said,
    /and 58 more. The feed's trips and stops are not the subway's/,
  );
});

Deno.test("memory is flat over days", async () => {
  const script = "tests/history/record/days-on-end.ts";
  const access = taskArguments("test").filter((flag) => flag.startsWith("--allow"));
  const { said } = await spawn(["run", "-q", ...access, "--v8-flags=--expose-gc", script], {})
    .ended;
  const { heaps, written } = JSON.parse(said);
  assert.ok(written > 8000);
  // Three days' names are kept. One day's trips, if they were kept too, would be over a megabyte.
  assert.ok(heaps.at(-1) - heaps[2] < 500_000, `${heaps}`);
});
