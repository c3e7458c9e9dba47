// deno task bench cities LARGE.zip [LARGER.zip]: compiling and opening a very large timetable.
import { setTimeout as sleep } from "node:timers/promises";
import { join } from "node:path";
import { median } from "../../lib/statistics.ts";
import { spawnHeadway } from "../support/headway.ts";
import { longestPause } from "./longest-pause.ts";
import { megabytes, report } from "./report.ts";

const [zip, larger] = Deno.args;
if (!zip) {
  console.error(
    "Name a GTFS zip of about 6 million stop times, and one of four times that if you have it.",
  );
  Deno.exit(1);
}
const seconds = async (work) => {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
};
const scratch = Deno.makeTempDirSync();
addEventListener("unload", () => Deno.removeSync(scratch, { recursive: true }));
await using files = Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen() {} },
  async ({ url }) =>
    new Response((await Deno.open(url.endsWith("larger") ? larger : zip)).readable),
);
const CITIES_FILE = join(scratch, "cities.json");
Deno.writeTextFileSync(
  CITIES_FILE,
  JSON.stringify(
    ["large", "larger"].map((code) => ({
      code,
      name: code,
      gtfsUrl: `http://127.0.0.1:${files.addr.port}/${code}`,
    })),
  ),
);
const settings = { CITIES_FILE, DATA_DIR: scratch, FREEZE_TIME: "2026-09-15T06:20:00Z" };

const yardstick = await seconds(async () => {
  await new Deno.Command("unzip", { args: ["-q", zip, "stop_times.txt", "-d", scratch] }).output();
  const { DuckDBInstance } = await import("@duckdb/node-api");
  const instance = await DuckDBInstance.create(":memory:");
  await (await instance.connect()).run("CREATE TABLE t AS FROM read_csv($1, all_varchar = true)", [
    join(scratch, "stop_times.txt"),
  ]);
  instance.closeSync();
});

/** From the first question to its answer, on a server that has never seen the city. */
async function compiling(city) {
  await using server = await spawnHeadway(settings);
  const ask = async () =>
    (await server.rpc("tools/call", {
      name: "find_nearby",
      arguments: { city, latitude: 1, longitude: 1 },
    })).result;
  let taken;
  const pause = await longestPause(server, async () => {
    taken = await seconds(async () => {
      while (/still loading/.test((await ask()).content[0].text)) await sleep(100);
    });
  });
  return { taken, pause, peak: megabytes(server, "VmHWM") };
}

const { taken, pause, peak } = await compiling("large");
const ratio = (ours, base, unit = "s") =>
  `${(ours / base).toFixed(2)} times, ${ours.toFixed(2)} and ${base.toFixed(2)} ${unit}`;
report(
  "Compiling, against unzip and DuckDB",
  ratio(taken, yardstick),
  "4 or less",
  taken <= 4 * yardstick,
);
report("Peak memory meanwhile", `${peak} MB`, "768 MB", peak <= 768);
report("Longest pause meanwhile", `${pause} ms`, "250 ms", pause <= 250);
if (larger) {
  const more = await compiling("larger");
  report(
    "Compiling the larger one, against that",
    `${ratio(more.taken, taken)}, in ${more.peak} MB`,
    "4.5 or less",
    more.taken <= 4.5 * taken,
  );
}

const { GtfsParser } = await import("minotor/parser");
const { Query, Router, Time } = await import("minotor");
const { timetable, stopsIndex } = await new GtfsParser(zip).parse(new Date(settings.FREEZE_TIME));
const router = new Router(timetable, stopsIndex);
const stops = (await new Deno.Command("unzip", { args: ["-p", zip, "stops.txt"] }).output()).stdout;
const rows = new TextDecoder().decode(stops).trim().split("\n").slice(1).map((line) =>
  line.split(",")
);
let seed = 1;
const pick = () => rows[(seed = seed * 48_271 % 2_147_483_647) % rows.length];

await using server = await spawnHeadway(settings);
const first = await seconds(() =>
  server.call("get_station_predictions", { city: "large", stationName: pick()[0] })
);
report(
  "A first board in a new process, against compiling",
  ratio(first, taken),
  "0.1 or less",
  first <= 0.1 * taken,
);
const named = await seconds(() =>
  server.rpc("tools/call", {
    name: "get_station_predictions",
    arguments: { city: "large", stationName: pick()[1] },
  })
);
report("Then the first by name", `${named.toFixed(2)} s`);

const [ours, theirs] = [[], []];
for (let pair = 0; pair < 60; pair++) {
  const [[from], [to]] = [pick(), pick()];
  ours.push(
    await seconds(() =>
      server.rpc("tools/call", { name: "plan_trip", arguments: { city: "large", from, to } })
    ),
  );
  const query = new Query.Builder().from(from).to(to).departureTime(Time.fromHMS(8, 20, 0))
    .maxTransfers(4).build();
  theirs.push(await seconds(() => router.route(query).bestRoute()));
}
const [plan, base] = [ours, theirs].map((times) => 1000 * median(times.slice(10)));
report("A plan, against minotor's", ratio(plan, base, "ms"), "0.5 or less", plan <= 0.5 * base);
report("Memory, serving it", `${megabytes(server, "VmRSS")} MB`);
