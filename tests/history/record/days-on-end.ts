// Records days of the simulated railway by an injected clock, and prints the heap at each noon.
import { setImmediate } from "node:timers";
import { readSettings } from "../../../config.ts";
import { ok } from "../../../domain/result.ts";
import { CityRecorder } from "../../../history/record/city-recorder.ts";
import { recordedAgencies } from "../../../history/recorded-agency.ts";
import { downloadWith } from "../../../transit/feeds/download.ts";
import { FeedRegistry } from "../../../transit/feeds/feed-registry.ts";
import { wireCities } from "../../../wire-cities.ts";
import { MIDNIGHT } from "../../support/agency/gtfs.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { simulateRailway } from "../../support/agency/simulated-railway.ts";
import { baseSettings } from "../../support/headway.ts";
import { startAgency } from "../../support/pretend-agency.ts";

const DAYS = 5;
const STEP_SECONDS = 120;

// The recorder yields to requests after each poll, and thousands of the shortest timers add up.
const realTimeout = setTimeout;
globalThis.setTimeout = (callback, ms, ...args) =>
  ms === 0 ? setImmediate(callback, ...args) : realTimeout(callback, ms, ...args);

const railway = simulateRailway({ days: DAYS });
await using agency = await startAgency();
const kv = await Deno.openKv(":memory:");
let [now, written] = [MIDNIGHT, 0];
const clock = () => now * 1000;
const parts = { clock, transitClock: clock, openKv: () => Promise.resolve(kv) };
const download = downloadWith(fetch);
const settings = readSettings({ ...baseSettings(1), ...agency.settings }, "local").value;
const city = wireCities(settings, {
  ...parts,
  inBackground() {},
  feeds: new FeedRegistry(clock),
  download: (request) =>
    request.url.endsWith(RIVERTON.tripUpdates)
      ? Promise.resolve(ok(railway.combined(now)))
      : download(request),
}).own.find(({ code }) => code === "riverton");
const writer = {
  append: (_city, { visits }) => Promise.resolve(ok(written += visits.length)),
};
const recorder = new CityRecorder(recordedAgencies(city)[0], {
  tidy: () => Promise.resolve(ok(undefined)),
  ...parts,
  everySeconds: STEP_SECONDS,
  openStore: () => Promise.resolve(writer),
});
const heaps = [];
for (; now < MIDNIGHT + DAYS * 86_400; now += STEP_SECONDS) {
  await recorder.step();
  if ((now - MIDNIGHT) % 86_400 !== 43_200) continue;
  gc();
  heaps.push(Deno.memoryUsage().heapUsed);
}
await recorder.stop();
console.log(JSON.stringify({ heaps, written }));
