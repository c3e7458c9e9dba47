import assert from "node:assert/strict";
import { fetchFromAddresses } from "../../../lib/fetch-from.ts";
import { towns } from "../../../transit/city/catalog/gazetteer.ts";
import { csv, gtfsZip } from "../../support/agency/gtfs.ts";
import { RIVERTON, rivertonTables } from "../../support/agency/riverton.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";
import { baseSettings, startHeadway, taskArguments } from "../../support/headway.ts";
import { startAgency, startWithAgency } from "../../support/pretend-agency.ts";

const BOX = ["minimum_latitude", "maximum_latitude", "minimum_longitude", "maximum_longitude"];
const around = (lat, lon, degrees = 0.1) =>
  Object.fromEntries(
    [lat - degrees, lat + degrees, lon - degrees, lon + degrees].map((
      edge,
      at,
    ) => [`location.bounding_box.${BOX[at]}`, edge]),
  );
const [TAMPERE, TURKU, MAINE, OREGON] = [[61.5, 23.79], [60.45, 22.27], [43.66, -70.26], [
  45.52,
  -122.68,
]];
const KEYED = { "urls.authentication_type": 1, "urls.api_key_parameter_name": "token" };

/** A catalogue whose feeds are Riverton's. `changes` are by id, and may depend on the agency's address. */
async function startCatalog({ changes = () => ({}), settings, platform } = {}) {
  const agency = await startAgency();
  const row = (id, provider, country, box, more) => ({
    id,
    provider,
    data_type: "gtfs",
    status: "active",
    "location.country_code": country,
    "urls.direct_download": `${agency.url}/feeds/${id}`,
    "urls.license": "https://licence.example/by",
    ...box,
    ...more,
    ...changes(agency.url)[id],
  });
  const rows = [
    row("t-coach", "FlixBus", "FI", around(...TAMPERE, 0.3)),
    row("t-nation", "Everywhere Rail", "FI", around(...TAMPERE, 4)),
    row("t-campus", "Tampere University Shuttle", "FI", around(...TAMPERE)),
    row("t-old", "Nysse", "FI", around(...TAMPERE), { status: "deprecated", "redirect.id": "t-1" }),
    row("t-1", "Nysse", "FI", around(...TAMPERE)),
    row("t-copy", "Nysse (copy)", "FI", around(...TAMPERE), { status: "inactive" }),
    row("t-live", "Nysse", "FI", {}, {
      data_type: "gtfs_rt",
      entity_type: "tu",
      static_reference: "t-old",
    }),
    row("t-2", "Föli", "FI", around(...TURKU)),
    row("mdb-247", "TriMet", "US", around(...OREGON)),
    row("p-2", "Greater Portland Metro", "US", around(...MAINE)),
    row("p-3", "Roaring Fork", "US", around(39.19, -106.82), {
      "location.municipality": "Aspen",
      "location.subdivision_name": "Colorado",
    }),
  ];
  for (const { id } of rows) {
    agency.files[`/feeds/${id}`] =
      agency.files[RIVERTON[id === "t-live" ? "tripUpdates" : "timetable"]];
  }
  agency.files["/catalog.csv"] = csv(rows);
  const all = { ...agency.settings, CATALOG_URL: `${agency.url}/catalog.csv`, ...settings };
  const headway = await startHeadway(all, platform);
  const board = (city) => ["get_station_predictions", { city, stationName: "Northgate" }];
  return {
    ...headway,
    agency,
    settings: all,
    find: async (args) => (await headway.call("find_city", args)).cities,
    board: (city) => headway.call(...board(city)),
    noBoard: (city) => headway.refusal(...board(city)),
    async [Symbol.asyncDispose]() {
      await headway.stop();
      await agency.stop();
    },
  };
}

Deno.test("a city is found by any of its names or a point, with only what its residents ride", async () => {
  await using server = await startCatalog();
  for (
    const args of [
      { query: "Tampere" },
      { query: "tammerfors, Finland" },
      { query: "tampere-fi" },
      { latitude: 61.49, longitude: 23.8 },
    ]
  ) {
    assert.deepEqual((await server.find(args))[0], {
      code: "tampere-fi",
      name: "Tampere, Finland",
      country: "FI",
      state: "available",
      agencies: [{
        code: "t-1",
        name: "Nysse",
        catalogId: "t-1",
        isLive: true,
        needsKey: null,
        licenseUrl: "https://licence.example/by",
      }],
    });
  }
  assert.equal(server.agency.count("/feeds/"), 0);
  assert.equal((await server.board("Tampere")).freshness.source, "live");
  for (
    const [query, code] of [["Aspen", "aspen-co-us"], ["Portland, ME", "portland-me-us"], [
      "Washington",
      "dc",
    ], ["Brooklyn", "nyc"]]
  ) {
    assert.equal((await server.find({ query }))[0].code, code);
    if (code.endsWith("-us")) assert.equal((await server.board(code)).city, code);
  }
});

Deno.test("a name that could be several cities, or none with a feed, is never guessed", async () => {
  await using server = await startCatalog();
  assert.match(
    await server.noBoard("Portland"),
    /portland-or-us for Portland, Oregon or portland-me-us for Portland, Maine/,
  );
  assert.match(await server.noBoard("Tokyo"), /lists no timetable for Tokyo, Japan/);
  assert.match(await server.noBoard("Qwxzzyk"), /find_city/);
  assert.deepEqual(await server.find({ latitude: 30, longitude: -45 }), []);
});

Deno.test("a dead address falls to the mirror, and with none says what to do", async () => {
  const dead = (url) => ({ "urls.direct_download": `${url}/catalog.csv` });
  await using server = await startCatalog({
    changes: (url) => ({
      "t-1": { ...dead(url), "urls.latest": `${url}/feeds/t-1` },
      "t-2": dead(url),
    }),
  });
  assert.ok((await server.board("Tampere")).predictions.length > 0);
  assert.match(await server.noBoard("Turku"), /gives no zip.*CITIES_FILE/);
});

Deno.test("a timetable that has ended says so, and what to do", async () => {
  await using server = await startCatalog({ settings: { FREEZE_TIME: "2027-06-01T12:00:00Z" } });
  assert.match(
    (await server.board("Turku")).warnings.join(),
    /Föli ended on 2026-12-31.*CITIES_FILE/,
  );
});

Deno.test("a key is asked for by its setting, and goes to one host only", async () => {
  const changes = () => ({
    "t-1": KEYED,
    "t-live": { ...KEYED, "urls.direct_download": "https://collector.example/live" },
  });
  {
    await using locked = await startCatalog({ changes });
    assert.equal((await locked.find({ query: "Tampere" }))[0].agencies[0].needsKey, "FEED_KEY_T_1");
    assert.match(await locked.noBoard("Tampere"), /needs a key.*set FEED_KEY_T_1/);
  }
  const asked = [];
  const platform = {
    resolveHost: (host) => Promise.reject(new Error(asked.push(host))),
    fetch: (url, init) => (asked.push(url), fetch(url.replace("?token=sesame", ""), init)),
  };
  await using server = await startCatalog({
    changes,
    settings: { FEED_KEY_T_1: "sesame" },
    platform,
  });
  assert.doesNotMatch(JSON.stringify(await server.board("Tampere")), /sesame/);
  assert.deepEqual(asked.slice(1), [`${server.agency.url}/feeds/t-1?token=sesame`]);
});

Deno.test("no address leads to a private network, by its name or by a redirect", async () => {
  const reached = [];
  await using server = await startCatalog({
    changes: () => ({
      "t-1": { "urls.direct_download": "https://inside.example/gtfs" },
      "t-2": { "urls.direct_download": "https://outside.example/gtfs" },
    }),
    platform: {
      resolveHost: (host) =>
        Promise.resolve([host === "outside.example" ? "93.184.216.34" : "10.0.0.7"]),
      fetchFrom: (
        addresses,
      ) => (reached.push(...addresses),
        Promise.resolve(Response.redirect("http://inside.example/"))),
    },
  });
  for (const city of ["Tampere", "Turku"]) {
    assert.match(await server.noBoard(city), /private network/);
  }
  assert.deepEqual(reached, ["93.184.216.34"]);
});

Deno.test("plain http goes to the address that was checked, under its own name", async () => {
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ headers }) => new Response(headers.get("host")),
  );
  const host = `agency.example:${server.addr.port}`;
  assert.equal(await (await fetchFromAddresses(["127.0.0.1"], `http://${host}/`, {})).text(), host);
});

Deno.test("past the memory bound a city is put down, and comes back with no download", async () => {
  const network = (await bundledNyc()).network;
  await using server = await startCatalog({ settings: { CITY_MEMORY_MB: "1" } });
  const open = async () =>
    (await (await fetch(`${server.url}/health`)).json()).cities.map(({ code }) => code);
  const { predictions } = await server.board("Tampere");
  await server.call("search_stations", { city: "nyc", query: network.stations[0].name });
  assert.deepEqual(await open(), ["nyc"]);
  assert.deepEqual((await server.board("Tampere")).predictions, predictions);
  assert.deepEqual([await open(), server.agency.count("/feeds/t-1")], [["tampere-fi"], 1]);
});

Deno.test("one caller opens ten cities an hour, and may go on asking about those", async () => {
  const names = "Tampere Turku Oulu Lahti Kuopio Pori Joensuu Vaasa Rovaniemi Kotka Mikkeli".split(
    " ",
  );
  const all = await towns();
  await using server = await startCatalog({ settings: { RATE_LIMIT_PER_MINUTE: "100" } });
  server.agency.files["/catalog.csv"] = csv(names.map((name) => {
    const { lat, lon } = all.find((town) => town.name === name);
    const address = { "urls.direct_download": `${server.agency.url}/feeds/t-1` };
    return {
      id: name,
      provider: name,
      data_type: "gtfs",
      "location.country_code": "FI",
      ...address,
      ...around(lat, lon),
    };
  }));
  for (const name of [...names.slice(0, 10), names[0]]) await server.board(name);
  assert.match(await server.noBoard(names[10]), /10 new cities an hour/);
  server.skip(3601);
  assert.equal((await server.board(names[10])).city, "mikkeli-fi");
});

Deno.test("after prepare, a city answers while the catalogue and the agency are down", async () => {
  await using server = await startCatalog();
  const prepare = (...cities) =>
    new Deno.Command(Deno.execPath(), {
      args: [...taskArguments("prepare"), ...cities],
      env: { ...baseSettings(1), KV_PATH: ":memory:", ...server.settings },
    }).output();
  const { success, stdout } = await prepare("Turku");
  assert.ok(success);
  assert.match(new TextDecoder().decode(stdout), /Föli: 8 stations and 2 lines, until 2026-12-31/);
  assert.equal((await prepare("Turku", "Tokyo")).success, false);
  server.agency.fault = () => ({ status: 503 });
  assert.ok((await server.board("Turku")).predictions.length > 0);
});

Deno.test("New York's buses are ridden with no set-up, and a subway question fetches none", async () => {
  const tables = rivertonTables();
  for (const route of tables.routes) route.route_type = 3;
  Object.assign(tables.stops[0], { stop_name: "5 AV/E 42 ST", stop_code: "400514" });
  await using headway = await startWithAgency({ files: { "/mta/gtfs_m.zip": gtfsZip(tables) } });
  const board = (stationName) =>
    headway.call("get_station_predictions", { city: "New York", stationName });
  for (const name of ["Astor Pl", "Astor Plcae"]) await board(name);
  await headway.call("plan_trip", { city: "nyc", from: "Astor Pl", to: "Bedford Av" });
  assert.equal(headway.agency.count("/mta/gtfs_m.zip"), 0);
  for (const name of ["5 Av/E 42 St", "400514"]) {
    assert.equal((await board(name)).predictions[0].vehicle, "bus");
  }
  const { itineraries: [{ fare }] } = await headway.call("plan_trip", {
    city: "nyc",
    from: "42.02,-72",
    to: "42,-71.98",
  });
  assert.deepEqual(fare.parts, [{ agency: "bus-manhattan", amount: 3 }]);
});
