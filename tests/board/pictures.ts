// deno run -A tests/board/pictures.ts: takes the manual's pictures. It needs RECORDINGS_DIR, and in
// DATA_DIR the subway's days imported from its history/ folder.
import { csv } from "../support/agency/gtfs.ts";
import { mtaPath } from "../support/agency/mta.ts";
import { recording } from "../support/agency/recordings.ts";
import { startHeadway } from "../support/headway.ts";
import { startAgency } from "../support/pretend-agency.ts";
import { startBrowser } from "./host.ts";

const images = new URL("../../docs/images/", import.meta.url).pathname;
await using browser = await startBrowser({ deviceScaleFactor: 1.5 });

async function take(
  name,
  headway,
  now,
  [tool, args],
  { theme = "light", width = 820, height } = {},
) {
  using host = await browser.openHost(headway);
  await host.page.clock.setFixedTime(now);
  const board = await host.show(tool, args);
  await host.restyle(board, theme, width);
  const whole = await board.evaluate("innerHeight");
  await host.page.screenshot({
    path: `${images}${name}.png`,
    fullPage: true,
    clip: { x: 0, y: 0, width, height: Math.min(height ?? whole, whole) },
  });
}

const FEEDS = ["gtfs-ace", "gtfs-bdfm", "gtfs-g", "gtfs-jz", "gtfs-l", "gtfs-si"];
await using agency = await startAgency(
  Object.fromEntries(FEEDS.map((name) => [mtaPath(name), recording(`nyc/2025-10-02/${name}.pb`)])),
);
agency.files["/sptrans.zip"] = recording("streets/sao-paulo-gtfs.zip");
agency.files["/catalog.csv"] = csv([{
  id: "mdb-8",
  provider: "SPTrans",
  data_type: "gtfs",
  "location.country_code": "BR",
  "urls.direct_download": `${agency.url}/sptrans.zip`,
}]);
const start = (now, settings, platform) =>
  startHeadway({ ...agency.settings, FREEZE_TIME: now, ...settings }, platform);

{
  const now = "2019-08-07T12:00:00Z";
  // The map is asked for at its usual address, and handed over from the recordings.
  const fetchFrom = (_addresses, url) =>
    Promise.resolve(
      `${url}`.endsWith(".pbf")
        ? new Response(recording("streets/sao-paulo.osm.pbf"))
        : new Response(null, { status: 404 }),
    );
  await using headway = await start(now, {
    CATALOG_URL: `${agency.url}/catalog.csv`,
    CATALOG_STREETS: "on",
  }, {
    fetch: (url, init) =>
      `${url.url ?? url}`.startsWith(agency.url) ? fetch(url, init) : fetchFrom([], url.url ?? url),
    fetchFrom,
    resolveHost: () => Promise.resolve(["93.184.215.14"]),
  });
  await take("journey", headway, now, ["plan_trip", {
    city: "São Paulo",
    from: "Rua Sabará & Rua Alagoas",
    to: "Rua Carneiro Leão & Rua Claudino Pinto",
  }], { width: 1000 });
}
const DATA_DIR = Deno.env.get("DATA_DIR");
{
  const now = "2025-10-02T14:20:45Z";
  await using headway = await start(now, { DATA_DIR });
  const board = ["get_station_predictions", { city: "nyc", stationName: "Bedford Av" }];
  const [, { tripRef }] = (await headway.call(...board)).predictions;
  await headway.runBackground();
  await take("trip", headway, now, ["get_trip", { city: "nyc", tripRef }], { theme: "dark" });
}
{
  const now = "2025-11-15T14:00:00Z";
  await using headway = await start(now, { DATA_DIR });
  const commute = {
    city: "nyc",
    from: "Astoria Blvd",
    to: "Union Square",
    arriveBy: "Monday 9am",
    confidence: 0.9,
  };
  await take("when-to-leave", headway, now, ["when_to_leave", commute], { height: 760 });
  await take("service-history", headway, now, ["get_service_history", {
    city: "nyc",
    line: "7",
    from: "2025-11-01",
    to: "2025-11-14",
  }]);
  await take("on-time", headway, now, ["otp_by_stop", { dataset: "sample-stops", route: "12" }], {
    height: 840,
  });
}
