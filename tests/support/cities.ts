import { readSettings } from "../../config.ts";
import { downloadWith } from "../../transit/feeds/download.ts";
import { FeedRegistry } from "../../transit/feeds/feed-registry.ts";
import { wireCities } from "../../wire-cities.ts";
import { compileOnce } from "./compile.ts";
import { baseSettings } from "./headway.ts";
import { startAgency } from "./pretend-agency.ts";

/** One agency as main.ts wires it, with no server above it. Use with `await using`. */
export async function openAgency(cityCode, agencyCode, files) {
  const pretend = await startAgency(files);
  const kv = await Deno.openKv(":memory:");
  const settings = readSettings({ ...baseSettings(1), ...pretend.settings }, "local").value;
  const city = wireCities(settings, {
    clock: Date.now,
    transitClock: () => settings.FREEZE_TIME,
    openKv: () => Promise.resolve(kv),
    inBackground() {},
    compile: compileOnce,
    download: downloadWith(fetch),
    feeds: new FeedRegistry(Date.now),
  }).own.find(({ code }) => code === cityCode);
  const agency = city.agencies.find(({ code }) => code === agencyCode);
  const directory = (await city.directory(agency, {})).value;
  const request = { directory, now: settings.FREEZE_TIME / 1000, work: {} };
  return {
    agency,
    pretend,
    request,
    network: directory.network,
    liveTrips: () => agency.liveTrips(request, directory.network.lines),
    async [Symbol.asyncDispose]() {
      await pretend.stop();
      kv.close();
    },
  };
}
