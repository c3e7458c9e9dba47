// What a plan costs: door to door against station to station, and a region against the subway.
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../../lib/statistics.ts";
import { railroadFiles } from "../support/agency/railroads.ts";
import { recording, RECORDINGS } from "../support/agency/recordings.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";
import { spawnHeadway } from "../support/headway.ts";
import { startAgency } from "../support/pretend-agency.ts";
import { longestPause } from "./longest-pause.ts";
import { randomPlace, regionFeed, regionZips } from "./region.ts";
import { megabytes, report } from "./report.ts";

const PLANS_A_ROUND = 60;
const ROUNDS = 5;
const FRESH_MS = 20_000;

let seed = 1;
const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
const pairs = (pick) => Array.from({ length: PLANS_A_ROUND }, () => ({ from: pick(), to: pick() }));

const { network } = await bundledNyc();
const mainland = network.stations.filter(({ id }) => !id.startsWith("S"));
const station = () => mainland[Math.floor(random() * mainland.length)];
const door = ({ lat, lon }) =>
  `${lat + (random() - 0.5) * 0.006},${lon + (random() - 0.5) * 0.008}`;

const LOADS = {
  stations: () => pairs(() => station().id).map((pair) => ({ city: "nyc", ...pair })),
  doors: () => pairs(() => door(station())).map((pair) => ({ city: "nyc", ...pair })),
  region: () =>
    pairs(() => randomPlace(random).join()).map((pair) => ({ city: "region", ...pair })),
};

/** The median time of a round's plans, asked one at a time. */
async function round(server, load) {
  const taken = [];
  for (const args of LOADS[load]()) {
    const start = performance.now();
    const { result } = await server.rpc("tools/call", { name: "plan_trip", arguments: args });
    if (!result.isError) taken.push(performance.now() - start);
  }
  if (taken.length < 0.9 * PLANS_A_ROUND) {
    throw new Error(`${load}: only ${taken.length} plans were made`);
  }
  return median(taken);
}

/** The loads take turns, after two rounds to warm up. */
async function compare(server, load, measure, target) {
  const rounds = [];
  for (let count = 0; count < ROUNDS + 2; count++) {
    rounds.push([await round(server, load), await round(server, "stations")]);
  }
  const kept = rounds.slice(2);
  const ratio = median(kept.map(([ours, base]) => ours / base));
  const [ours, base] = [0, 1].map((side) => median(kept.map((pair) => pair[side])).toFixed(1));
  report(
    measure,
    `${ratio.toFixed(2)} times, ${ours} and ${base} ms`,
    `${target} or less`,
    ratio <= target,
  );
}

const railroads = railroadFiles();
for (const zip of RECORDINGS ? ["gtfslirr.zip", "gtfsmnr.zip"] : []) {
  railroads[`/mta/${zip}`] = recording(`region/${zip}`);
}
const zips = regionZips();
await using agency = await startAgency({
  ...railroads,
  ...Object.fromEntries(zips.map((zip, index) => [`/bus${index}.zip`, zip])),
  "/bus.pb": regionFeed(0),
});
const agencies = zips.map((_, index) => ({
  code: `bus${index}`,
  name: `Buses ${index}`,
  gtfsUrl: `${agency.url}/bus${index}.zip`,
  tripUpdatesUrl: `${agency.url}/bus.pb`,
}));
Deno.writeTextFileSync(
  agency.settings.CITIES_FILE,
  JSON.stringify([{ code: "region", name: "Region", agencies }]),
);
await using server = await spawnHeadway(agency.settings);

await compare(server, "doors", "A door-to-door plan against a station-to-station one", 2);
const loading = await longestPause(server, () => round(server, "region"));
await compare(server, "region", "A plan in the region against one on the subway", 25);
const changing = [];
for (let copy = 1; copy <= 3; copy++) {
  agency.files["/bus.pb"] = regionFeed(copy);
  await sleep(FRESH_MS);
  changing.push(await longestPause(server, () => round(server, "region")));
}
report("Longest pause while the region loads", `${loading} ms`, "250 ms", loading <= 250);
report(
  "Longest pause as its feed changes",
  `${changing.join(", ")} ms`,
  "250 ms",
  Math.max(...changing) <= 250,
);
const [peak, serving] = ["VmHWM", "VmRSS"].map((field) => megabytes(server, field));
report("Peak memory, compiling and serving the region", `${peak} MB`, "768 MB", peak <= 768);
report("Memory, serving the region", `${serving} MB`, "400 MB", serving <= 400);
