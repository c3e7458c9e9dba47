import assert from "node:assert/strict";
import { mtaPath } from "../support/agency/mta.ts";
import { RIVERTON } from "../support/agency/riverton.ts";
import { WMATA } from "../support/agency/wmata.ts";
import { needsBrowser } from "../support/browser.ts";
import { startWithAgency } from "../support/pretend-agency.ts";
import { hurryTimers } from "../support/timers.ts";
import { FOR_THE_MODEL, startBrowser, textOf } from "./host.ts";

const [nyc, dc, riverton] = [{ city: "nyc" }, { city: "dc" }, { city: "riverton" }];

/** Every question that reads a feed. */
const QUESTIONS = [
  ["get_line_status", nyc],
  ["get_line_status", dc],
  ["get_line_status", riverton],
  ["get_station_predictions", { ...nyc, stationName: "Times Sq" }],
  ["get_station_predictions", { ...dc, stationName: "Bethesda" }],
  ["get_station_predictions", { ...riverton, stationName: "Harbour" }],
  ["plan_trip", { ...nyc, from: "Astor Pl", to: "Times Sq" }],
  ["plan_trip", { ...dc, from: "Bethesda", to: "Rosslyn" }],
  ["get_incidents", nyc],
  ["get_incidents", dc],
  ["get_elevator_incidents", nyc],
  ["get_elevator_incidents", dc],
  ["find_nearby", { ...nyc, place: "Times Sq" }],
  ["search_stations", { ...dc, query: "Rosslyn" }],
  ["get_train_positions", {}],
  ["get_bus_predictions", { stopId: "1000001" }],
  ["get_bus_positions", {}],
  ["get_bus_stops", {}],
  ["get_bus_routes", {}],
];

/** These only name a direction or a station, and the answer is as true without them. */
const WORDING_ONLY = /Stations\.csv|jStations|equipments/;
/** The subway's other feeds fail as its first two do. */
const ALIKE = /gtfs-(?!ace)[a-z]+$/;

const FOLDERS = { nyc: "/mta/", dc: "/wmata/", riverton: "/riverton/" };

/** Without its figures, which may differ between one asking and the next. */
const gistOf = ({ content }) => content[0].text.replace(/\d+/g, "");

/** The replies of a new server, so that nothing is cached, and the sources that each one read. */
async function askAll(questions, isDown = () => false) {
  // With the clock stopped, WMATA's calls wait whole seconds for their turn.
  const now = Date.now();
  using _turns = hurryTimers(1000, 2000);
  await using headway = await startWithAgency({ platform: { clock: () => now } });
  headway.agency.fault = (path) => isDown(path) ? { status: 503 } : undefined;
  const replies = [];
  for (const [name, args] of questions) {
    replies.push((await headway.rpc("tools/call", { name, arguments: args })).result);
  }
  return { replies, sources: new Set(headway.agency.requests) };
}

Deno.test("an outage never looks like good service", needsBrowser, async (t) => {
  await using headway = await startWithAgency();
  await using browser = await startBrowser();
  await using host = await browser.openHost(headway);
  async function draw(name, reply) {
    const board = await host.mount(name);
    await host.deliver(board, reply);
    return board;
  }

  const healthy = await askAll(QUESTIONS);
  const usual = new Map(QUESTIONS.map((question, at) => [question, gistOf(healthy.replies[at])]));
  for (const source of [...healthy.sources].filter((path) => !ALIKE.test(path))) {
    await t.step(`without ${source}`, async () => {
      const asked = QUESTIONS.filter(([, { city = "dc" }]) => source.startsWith(FOLDERS[city]));
      const { replies } = await askAll(asked, (path) => path === source);
      const changed = asked.flatMap((question, at) =>
        gistOf(replies[at]) === usual.get(question) ? [] : [[question[0], replies[at]]]
      );
      for (const [name, reply] of changed) {
        const board = await draw(name, reply);
        const text = await textOf(board);
        assert.doesNotMatch(text, FOR_THE_MODEL);
        assert.doesNotMatch(text, /undefined|null|NaN/);
        if (WORDING_ONLY.test(source)) continue;
        assert.ok(reply.isError || reply.structuredContent.missing.length > 0, name);
        assert.match(text, /Data missing|Unknown just now/, name);
        assert.doesNotMatch(await textOf(board, "h1"), /Good service|^0 /, name);
        assert.equal(await board.locator(".source .good").count(), 0, name);
      }
    });
  }

  await t.step(
    "with most feeds down, the headline and the list lead with the unknown",
    async () => {
      const isDown = (path) => /gtfs/.test(path) && path !== mtaPath("gtfs-l");
      const { replies: [reply] } = await askAll([QUESTIONS[0]], isDown);
      const board = await draw("get_line_status", reply);
      const { linesUnknown, linesGood } = reply.structuredContent.summary;
      assert.ok(linesUnknown > 15 && linesGood > 0);
      assert.equal(await textOf(board, "h1"), `Status unknown for ${linesUnknown} lines`);
      assert.match(await textOf(board, ".overview"), /^Status unknown .* Good service L/);
    },
  );

  await t.step("an empty list with a source down is not a clean bill", async () => {
    const { url } = headway.agency;
    const north = {
      code: "north",
      name: "North",
      gtfsUrl: url + RIVERTON.timetable,
      alertsUrl: `${url}/gone`,
    };
    await using partly = await startWithAgency({ riverton: { agencies: [north] } });
    const { result: reply } = await partly.rpc("tools/call", {
      name: "get_incidents",
      arguments: { ...riverton, modes: ["subway"] },
    });
    const board = await draw("get_incidents", reply);
    assert.match(await textOf(board, "h1"), /^Some notices are unknown/);
    assert.doesNotMatch(await textOf(board), /Nothing announced/);
  });

  await t.step("a journey whose notices are unknown does not look free of them", async () => {
    const { replies: [reply] } = await askAll([QUESTIONS[7]], (path) => path === WMATA.incidents);
    assert.match(
      await textOf(await draw("plan_trip", reply), "[open] > summary"),
      /Notices unknown/,
    );
  });
  assert.deepEqual(host.problems, []);
});
