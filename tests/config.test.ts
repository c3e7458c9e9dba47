import assert from "node:assert/strict";
import { readSettings, SETTING_NAMES } from "../config.ts";
import { parseCities } from "../transit/agencies/gtfs/cities-file.ts";

const problems = (environment, use = "server") => readSettings(environment, use).error;

function withCities(text, environment = {}) {
  const CITIES_FILE = Deno.makeTempFileSync();
  Deno.writeTextFileSync(CITIES_FILE, typeof text === "string" ? text : JSON.stringify(text));
  try {
    return readSettings({ CITIES_FILE, ...environment }, "local");
  } finally {
    Deno.removeSync(CITIES_FILE);
  }
}

Deno.test("development needs no other setting, and an empty value is unset", () => {
  const { value } = readSettings(
    { ENVIRONMENT: "development", PORT: "", WMATA_API_KEY: " " },
    "server",
  );
  assert.deepEqual([value.MCP_PUBLIC_ORIGIN, value.WMATA_API_KEY], [
    "http://localhost:8787",
    undefined,
  ]);
  assert.ok(value.MCP_ALLOWED_HOSTNAMES.includes("127.0.0.1"));
});

Deno.test("one message names every bad setting, and shows no secret", () => {
  const message = problems({
    PORT: "eighty",
    MCP_REQUEST_STATE_KEY: "hunter2",
    MTA_API_URL: "ftp://x",
    FREEZE_TIME: "noon",
  });
  for (
    const name of [
      "PORT",
      "MCP_REQUEST_STATE_KEY",
      "MTA_API_URL",
      "FREEZE_TIME",
      "GITHUB_CLIENT_ID",
      "MCP_PUBLIC_ORIGIN",
    ]
  ) {
    assert.match(message, new RegExp(`- ${name}`));
  }
  assert.doesNotMatch(message, /hunter2/);
});

Deno.test("production and preview need each of the four settings of sign-in", () => {
  const needed = {
    MCP_PUBLIC_ORIGIN: "https://transit.example",
    MCP_REQUEST_STATE_KEY: "k".repeat(32),
    GITHUB_CLIENT_ID: "id",
    GITHUB_CLIENT_SECRET: "secret",
  };
  for (const ENVIRONMENT of ["production", "preview"]) {
    assert.equal(problems({ ENVIRONMENT, ...needed }), undefined);
    for (const name of Object.keys(needed)) {
      assert.match(problems({ ENVIRONMENT, ...needed, [name]: "" }), new RegExp(`- ${name}`));
    }
  }
});

Deno.test("stdio and call need no server settings, and may freeze the clock", () => {
  assert.equal(problems({ FREEZE_TIME: "2026-01-28T02:24:35Z" }, "local"), undefined);
});

Deno.test("the trips' older name and their readers' default both hold", () => {
  const { value } = readSettings(
    { CITYFLO_TRIPS_CSV: "week.csv", ALLOWED_USERS: "Ann, 42" },
    "local",
  );
  assert.deepEqual([value.OTP_TRIPS_CSV, value.OTP_ALLOWED_USERS], ["week.csv", ["ann", "42"]]);
});

Deno.test("a cities file takes values from the environment", () => {
  const city = {
    code: "Town",
    name: "Town",
    gtfsUrl: "http://127.0.0.1/g.zip?key=${KEY}",
    headers: { "x-key": "${KEY}" },
  };
  const [{ agencies: [read] }] = withCities([city], { KEY: 'a"b' }).value.cities;
  assert.deepEqual([read.code, read.gtfsUrl, read.headers], [
    "town",
    'http://127.0.0.1/g.zip?key=a"b',
    { "x-key": 'a"b' },
  ]);
  assert.match(withCities([city]).error, /CITIES_FILE: it uses \$\{KEY\}, which is not set/);
});

Deno.test("a bad cities file names the city and the field", () => {
  const city = { code: "town", name: "Town", gtfsUrl: "http://127.0.0.1/g.zip" };
  assert.match(withCities("[{").error, /not JSON/);
  assert.match(withCities(city).error, /must be a list/);
  assert.match(withCities([city, { ...city, gtfsUrl: "g.zip" }]).error, /city 2, gtfsUrl/);
  assert.match(withCities([{ ...city, alertUrl: "x" }]).error, /alertUrl/);
  assert.match(withCities([{ ...city, code: "nyc" }]).error, /'nyc' is already in use/);
  assert.match(problems({ CITIES_FILE: "no-such.json" }, "local"), /CITIES_FILE: .*no-such.json/);
});

Deno.test("the example cities file is valid", () => {
  const { value } = readSettings({
    CITIES_FILE: new URL("../cities.example.json", import.meta.url).pathname,
  }, "local");
  assert.deepEqual(value.cities.map(({ code }) => code), ["bart", "mbta"]);
});

Deno.test("a cities file's variable with a fallback may be left unset", () => {
  const text = JSON.stringify([{
    code: "a",
    name: "A",
    gtfsUrl: "https://a.example/?key=${MTA_BUS_KEY:-}",
  }]);
  const busFeed = (more) =>
    parseCities(text, new Map(), (name) => more[name]).value[0].agencies[0].gtfsUrl;
  assert.match(busFeed({}), /\?key=$/);
  assert.match(busFeed({ MTA_BUS_KEY: "k1" }), /\?key=k1$/);
});

Deno.test("every setting is in the manual and in .env.example", () => {
  for (const file of ["docs/deployment.md", ".env.example"]) {
    const text = Deno.readTextFileSync(new URL(`../${file}`, import.meta.url));
    assert.deepEqual(SETTING_NAMES.filter((name) => !text.includes(name)), [], file);
  }
});
