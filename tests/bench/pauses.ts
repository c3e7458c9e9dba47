// How long others wait, and the memory used, when one input is ten times its usual size.
import { setTimeout as sleep } from "node:timers/promises";
import { concatBytes } from "../../lib/collections.ts";
import { NYC_CAPTURES, recordedFiles, RECORDINGS } from "../support/agency/recordings.ts";
import { RIVERTON } from "../support/agency/riverton.ts";
import { spawnHeadway } from "../support/headway.ts";
import { startAgency } from "../support/pretend-agency.ts";
import { busCity } from "./bus-city.ts";
import { longestPause } from "./longest-pause.ts";
import { megabytes, report } from "./report.ts";

const LONGEST_PAUSE_MS = 250;
const MOST_MEGABYTES = 512;
const CAPTURE = "2026-01-20";
const BOARD = "get_station_predictions";
/** A live feed is fetched again once it is this old. */
const FRESH_MS = 20_000;

const tenTimes = (make) => Array.from({ length: 10 }, (_, index) => make(index));

/** New York, with the feeds whose paths match repeated ten times, which protobuf reads as one. */
async function newYork(pattern) {
  const agency = await startAgency(RECORDINGS ? recordedFiles(CAPTURE) : {});
  for (const path of Object.keys(agency.files).filter((path) => pattern?.test(path))) {
    agency.files[path] = concatBytes(tenTimes(() => agency.files[path]));
  }
  if (RECORDINGS) agency.settings.FREEZE_TIME = NYC_CAPTURES[CAPTURE];
  return agency;
}

async function askAsRiders(server, city, from, to) {
  await server.call(BOARD, { city, stationName: from });
  await server.call("get_line_status", { city });
  await server.call("plan_trip", { city, from, to });
}

async function askNewYork(server) {
  await askAsRiders(server, "nyc", "Times Square", "Bedford Av");
  await server.call("get_incidents", { city: "nyc", when: "all" });
}

const CITY_CODES = Array.from({ length: 30 }, (_, index) => `city${index}`);

const LOADS = {
  live: { title: "live feeds", start: () => newYork(/nyct%2Fgtfs/), ask: askNewYork },
  alerts: { title: "alerts", start: () => newYork(/subway-alerts/), ask: askNewYork },
  routes: {
    title: "routes (2,000)",
    async start() {
      const { timetable, tripUpdates } = busCity(2000);
      return await startAgency({
        [RIVERTON.timetable]: timetable,
        [RIVERTON.tripUpdates]: tripUpdates,
      });
    },
    ask: (server) =>
      askAsRiders(server, "riverton", "Avenue 70 & Street 3", "Avenue 70 & Street 20"),
  },
  cities: {
    title: "cities (30)",
    async start() {
      const { timetable, tripUpdates } = busCity(20);
      const agency = await startAgency({ "/city.zip": timetable, "/city.pb": tripUpdates });
      const urls = { gtfsUrl: `${agency.url}/city.zip`, tripUpdatesUrl: `${agency.url}/city.pb` };
      const cities = CITY_CODES.map((code) => ({ code, name: code, ...urls }));
      Deno.writeTextFileSync(agency.settings.CITIES_FILE, JSON.stringify(cities));
      return agency;
    },
    ask: (server) => Promise.all(CITY_CODES.map((city) => askAsRiders(server, city, "s3", "s20"))),
  },
  batch: {
    title: "batches (ten of 20 plans)",
    start: () => newYork(),
    ask: (server) => Promise.all(tenTimes((hour) => sendPlans(server, 10 + hour))),
  },
};

async function sendPlans({ url }, hour) {
  const batch = Array.from({ length: 20 }, (_, id) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: {
      name: "plan_trip",
      arguments: {
        city: "nyc",
        from: "Pelham Bay Park",
        to: "Far Rockaway",
        departAt: `2026-10-${10 + id}T${hour}:00`,
      },
    },
  }));
  const headers = { "content-type": "application/json" };
  const reply = await fetch(`${url}/mcp`, { method: "POST", headers, body: JSON.stringify(batch) });
  const failed = (await reply.json()).find(({ result }) => !result?.structuredContent);
  if (failed) throw new Error(JSON.stringify(failed));
}

async function measure({ title, start, ask }) {
  await using agency = await start();
  await using server = await spawnHeadway(agency.settings);
  const pause = await longestPause(server, () => ask(server));
  const peak = megabytes(server, "VmHWM");
  report(
    `Longest pause and peak memory at ten times the ${title}`,
    `${pause} ms, ${peak} MB`,
    `${LONGEST_PAUSE_MS} ms, ${MOST_MEGABYTES} MB`,
    pause <= LONGEST_PAUSE_MS && peak < MOST_MEGABYTES,
  );
}

async function copies() {
  await using agency = await newYork(/nyct%2Fgtfs|subway-alerts/);
  await using server = await spawnHeadway(agency.settings);
  const sizes = [];
  for (let copy = 0; copy < 6; copy++) {
    if (copy > 0) await sleep(FRESH_MS);
    await askNewYork(server);
    sizes.push(megabytes(server, "VmRSS"));
  }
  const [early, late] = [sizes.slice(0, 3), sizes.slice(3)].map((half) => Math.max(...half));
  report(
    "Memory over six new copies of those feeds and alerts",
    `${sizes.join(", ")} MB`,
    `flat, under ${MOST_MEGABYTES} MB`,
    late <= 1.1 * early && Math.max(early, late) < MOST_MEGABYTES,
  );
}

for (const name of Deno.args.length > 0 ? Deno.args : [...Object.keys(LOADS), "copies"]) {
  await (name === "copies" ? copies() : measure(LOADS[name]));
}
