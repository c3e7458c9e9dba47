// deno task bench streets: a generated map with a million nodes of walkable way, laid over New York.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../../lib/statistics.ts";
import { railroadFiles } from "../support/agency/railroads.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";
import { spawnHeadway } from "../support/headway.ts";
import { gridTown, offset, osmPbf } from "../support/osm.ts";
import { startAgency } from "../support/pretend-agency.ts";
import { longestPause } from "./longest-pause.ts";
import { megabytes, report } from "./report.ts";

const scratch = Deno.makeTempDirSync();
addEventListener("unload", () => Deno.removeSync(scratch, { recursive: true }));
const path = join(scratch, "map.osm.pbf");
{
  const corner = { lat: 40.57, lon: -74.05 };
  const { nodes, ways } = gridTown(corner, { blocks: 380, between: 3 });
  for (let house = 0; house < 300_000; house++) {
    const [east, street] = [house % 1000 * 38, Math.floor(house / 1000)];
    const outline = [[0, 10], [20, 10], [20, 30], [0, 30]].map(([x, y]) =>
      nodes.push(offset(corner, east + x, street * 100 + y)) - 1
    );
    const address = {
      "addr:housenumber": `${house % 1000 * 2 + 1}`,
      "addr:street": `${street + 1}th Street`,
    };
    ways.push({ nodes: [...outline, outline[0]], tags: { building: "yes", ...address } });
  }
  Deno.writeFileSync(path, osmPbf(nodes, ways));
}

let start = performance.now();
await new Deno.Command(Deno.execPath(), {
  args: [
    "eval",
    `for await (const _ of (await import("osm-pbf-parser-node")).createOSMStream(${
      JSON.stringify(path)
    }));`,
  ],
}).output();
const bare = (performance.now() - start) / 1000;

await using agency = await startAgency(railroadFiles());
const settings = (NYC_STREETS_URL) => ({ ...agency.settings, NYC_STREETS_URL, DATA_DIR: scratch });
const stations = (await bundledNyc()).network.stations.filter(({ id, lat, lon }) =>
  !id.startsWith("S") && lat > 40.58 && lat < 40.9 && lon < -73.8
);
let seed = 1;
const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
const door = () =>
  Object.values(
    offset(
      stations[Math.floor(random() * stations.length)],
      random() * 600 - 300,
      random() * 600 - 300,
    ),
  ).join();
const plan = async (server, [from, to]) =>
  (await server.rpc("tools/call", { name: "plan_trip", arguments: { city: "nyc", from, to } }))
    .result;
{
  await using server = await spawnHeadway(settings(path));
  start = performance.now();
  const pause = await longestPause(server, async () => {
    while (
      (await plan(server, [door(), door()])).structuredContent?.missing?.includes("streets") ?? true
    ) await sleep(100);
  });
  const [taken, peak] = [(performance.now() - start) / 1000, megabytes(server, "VmHWM")];
  report(
    "Compiling, against a bare read",
    `${(taken / bare).toFixed(2)} times, ${taken.toFixed(1)} and ${bare.toFixed(1)} s`,
    "under 3",
    taken < 3 * bare,
  );
  report("Peak memory meanwhile", `${peak} MB`, "768 MB", peak <= 768);
  report("Longest pause meanwhile", `${pause} ms`, "250 ms", pause <= 250);
}

await using mapped = await spawnHeadway(settings(path));
await using straight = await spawnHeadway(settings("off"));
const times = [[], []];
const pause = await longestPause(mapped, async () => {
  await plan(mapped, ["121 200th Street", "30th Avenue & 200th Street"]);
  await plan(mapped, [door(), door()]);
});
for (let count = 0; count < 400; count++) {
  const ends = [door(), door()];
  for (const [side, server] of [mapped, straight].entries()) {
    start = performance.now();
    await plan(server, ends);
    times[side].push(performance.now() - start);
  }
}
const [ours, base] = times.map((own) => median(own.slice(100)));
const added = megabytes(mapped, "VmRSS") - megabytes(straight, "VmRSS");
report(
  "A plan on streets, against a straight-line one",
  `${(ours / base).toFixed(2)} times, ${ours.toFixed(1)} and ${base.toFixed(1)} ms`,
  "under 2",
  ours < 2 * base,
);
report("Memory that the map adds", `${added} MB`, "120 MB", added < 120);
report("Longest pause while it opens", `${pause} ms`, "250 ms", pause <= 250);
