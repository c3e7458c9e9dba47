import assert from "node:assert/strict";
import { gtfsZip } from "../support/agency/gtfs.ts";
import { mtaAlert, mtaPath } from "../support/agency/mta.ts";
import { realtimeFeed } from "../support/agency/realtime.ts";
import { RIVERTON, rivertonTables } from "../support/agency/riverton.ts";
import { accessibilityFindings, needsBrowser } from "../support/browser.ts";
import { FOR_THE_MODEL, startBrowser, textOf } from "./host.ts";
import { stepsIn } from "./steps.ts";

const NEXT_TRAINS = "get_station_predictions";
const [nyc, dc, riverton] = [{ city: "nyc" }, { city: "dc" }, { city: "riverton" }];

const headingsOf = (board) => board.locator(".departures h2").allInnerTexts();

/** Amber is a railway and Teal a bus, and each has a numbered place to board, a street apart. */
function rivertonWithPlatforms() {
  const tables = rivertonTables();
  [tables.routes[0].route_type, tables.routes[1].route_type] = [2, 3];
  const codes = { TH1: "4", TH2: "C" };
  tables.stops = tables.stops.map((stop) => ({
    ...stop,
    platform_code: codes[stop.stop_id] ?? "",
  }));
  Object.assign(tables.stops.find(({ stop_id }) => stop_id === "TH2"), {
    stop_name: "Market",
    stop_lon: -71.998,
  });
  return { [RIVERTON.timetable]: gtfsZip(tables) };
}

/** One vehicle comes into Town Hall as an Amber, and leaves as a Teal. */
function rivertonRunningThrough() {
  const tables = rivertonTables();
  const [amber, teal] = tables.routes.map(({ route_id }) => route_id);
  tables.trips = [[amber, "in"], [teal, "out"]].map(([route_id, trip_id]) => ({
    ...tables.trips[0],
    route_id,
    trip_id,
    block_id: "through",
  }));
  tables.stop_times = [
    ["in", "NGT", "08:40:00"],
    ["in", "TH1", "08:46:00"],
    ["out", "TH1", "08:47:00"],
    ["out", "ZOO", "08:55:00"],
  ].map(([trip_id, stop_id, departure_time], at) => ({
    trip_id,
    stop_id,
    departure_time,
    stop_sequence: at + 1,
  }));
  return { [RIVERTON.timetable]: gtfsZip(tables) };
}

const SKIPPED = "[6] trains skip Astor Pl in both directions";
const astorPlaceClosed = {
  [mtaPath("subway-alerts")]: realtimeFeed([
    mtaAlert("lmm:planned_work:9", "Planned - Stops Skipped", SKIPPED, {
      routes: ["6"],
      stops: ["636"],
      rank: 16,
      periods: [[-600, 7200]],
    }),
  ]),
};

Deno.test("the Board for riders", needsBrowser, async (t) => {
  await using browser = await startBrowser();
  const step = stepsIn(t, browser);

  await step("each ambiguous end is a choice to tap, and the model is told", async (host) => {
    const args = { ...nyc, from: "86 St", to: "23 St" };
    const board = await host.show("plan_trip", args, { namesTool: false, isHelpful: true });
    assert.match(await textOf(board), /Which “86 St” do you mean\?/);
    assert.doesNotMatch(await textOf(board), FOR_THE_MODEL);
    assert.equal(await board.locator(".bad").count(), 0);
    assert.deepEqual(await accessibilityFindings(board), []);

    await board.getByRole("button", { name: "86 St (1)" }).click();
    await board.getByRole("button", { name: "23 St (1)" }).click();
    await board.getByRole("heading", { name: "86 St to 23 St" }).waitFor();
    await host.refresh(board);
    assert.deepEqual(host.toolCalls.at(-1), ["plan_trip", { ...nyc, from: "121", to: "130" }]);
    assert.match(
      await host.page.evaluate("host.received.at(-1).content[0].text"),
      /chose 23 St \(1\).*"from":"121"/,
    );
  });

  await step("a station that was tapped is shown by its name", async (host) => {
    const board = await host.show("get_incidents", { ...nyc, station: "86 St" });
    await board.getByRole("button", { name: "86 St (1)" }).click();
    await board.getByText("Station: 86 St (1), Manhattan").waitFor();
  });

  await step("a failed feed is named once, and by no line's code", async (host, { agency }) => {
    agency.fault = (path) => /gtfs$|tripupdates/.test(path) ? { status: 503 } : undefined;
    const journey = await textOf(
      await host.show("plan_trip", { ...dc, from: "Bethesda", to: "Rosslyn" }),
      "[role=note]",
    );
    assert.equal(journey.split("No data from").length, 2, journey);
    assert.match(journey, /Times for the Red, Orange and Blue come from the timetable/);
    const board = await host.show(NEXT_TRAINS, { ...nyc, stationName: "Astor Pl" });
    assert.match(
      await textOf(board),
      /No data from the MTA's feed for the 1, 2, 3, 4, 5, 6 and 7: .* Times for the 6 /,
    );
  });

  await step("where nothing can be tapped, the choices are still plain", async (host) => {
    const args = { ...nyc, stationName: "86 St" };
    const board = await host.show(NEXT_TRAINS, args, { callsTools: false });
    assert.match(await textOf(board), /86 St \(R\), Brooklyn Tell the assistant which one/);
    assert.equal(await board.getByRole("button").count(), 0);

    const { _meta, ...bare } = await host.call(NEXT_TRAINS, args);
    const stripped = await host.mount(NEXT_TRAINS);
    await host.deliver(stripped, bare);
    assert.match(await textOf(stripped), /'86 St' fits 6 stations\./);
  });

  await step("warnings and refusals name no tool and no id", async (host) => {
    for (
      const [name, args, expected] of [
        ["get_stations_by_line", { ...nyc, lineCode: "A" }, /also calls at .*86 St, /],
        ["find_nearby", { ...dc, place: "Glenmont" }, /The nearest is [A-Za-z ]+, \d+ m/],
        [
          NEXT_TRAINS,
          { ...dc, stationName: "qqqq" },
          /no answer to that .* Check its spelling/,
        ],
        [
          NEXT_TRAINS,
          { ...nyc, stationName: "Astor Boulevard Mall" },
          /Is it one of these\? .*Astor/,
        ],
        [NEXT_TRAINS, { ...dc, stationName: "Rosslyn", colour: 1 }, /was ignored: colour/],
        ["get_route_info", { ...nyc, routeId: "S" }, /Which “S” do you mean\? .*Rockaway/],
        ["plan_trip", { ...dc, from: "A01", to: "C01" }, /are the same station, Metro Center\.$/],
        ["get_line_status", { ...dc, line: "Mauve" }, /The lines are (Red|Blue|Orange), /],
        ["get_bus_predictions", { stopId: "9" }, /or the list of bus stops/],
        ["get_elevator_incidents", riverton, /Its notices may mention some\.$/],
      ]
    ) {
      const text = await textOf(await host.show(name, args));
      assert.match(text, expected);
      assert.doesNotMatch(text, FOR_THE_MODEL);
    }
  });

  await step("Washington's trains are under the way that they go", async (host) => {
    const at = async (stationName) =>
      await headingsOf(await host.show(NEXT_TRAINS, { ...dc, stationName }));
    assert.deepEqual(await at("Bethesda"), ["Toward Glenmont", "Toward Shady Grove"]);
    assert.deepEqual(await at("Metro Center"), [
      "Toward Downtown Largo / New Carrollton",
      "Toward Franconia-Springfield / Vienna",
      "Toward Glenmont",
      "Toward Shady Grove",
    ]);
    assert.doesNotMatch(await textOf(await host.show("get_train_positions", {})), /bound/);
  });

  await step("the three shuttles can be told apart", async (host) => {
    const text = await textOf(await host.show("get_line_status", nyc), ".overview");
    for (const name of ["S 42 St", "S Franklin Av", "S Rockaway"]) {
      assert.ok(text.includes(name), text);
    }
  });

  await step("the filter reads a name as people write it", async (host) => {
    const board = await host.show("get_all_stations", nyc);
    for (
      const [typed, found, absent] of [
        ["Times Square", "Times Sq-42 St", "Union Sq"],
        ["times squ", "Times Sq-42 St", "Union Sq"],
        ["42nd Street", "Grand Central-42 St", "242 St"],
        ["fifth avenue", "5 Av/53 St", "25 Av"],
        ["s rockaway", "Broad Channel", "Rockaway Blvd A S"],
      ]
    ) {
      await board.getByRole("searchbox").fill(typed);
      const rows = await textOf(board, "[role=listbox]");
      assert.ok(rows.includes(found) && !rows.includes(absent), `${typed}: ${rows}`);
    }
  });

  await step("Zoom out covers none of the map at a phone's width", async (host) => {
    const board = await host.show("get_all_stations", nyc);
    await host.restyle(board, "light", 320);
    await board.getByRole("listbox").press("Home");
    const button = await board.getByRole("button", { name: "Zoom out" }).boundingBox();
    const map = await board.locator(".map").boundingBox();
    assert.ok(map.height > 200 && button.y >= map.y + map.height);
  });

  await step("a journey shows its walks, its street transfer and where to board", async (host) => {
    const board = await host.show("plan_trip", {
      ...riverton,
      from: "42.022,-72",
      to: "42.001,-71.98",
    });
    const text = await textOf(board, "[open]");
    assert.match(text, /Walk \d min to Northgate Along the street · about 222 m/);
    assert.match(text, /Town Hall Walk \d min to Market Street transfer/);
    assert.match(text, /Teal to Zoo Bay C/);
    assert.match(text, /Zoo Walk \d min to 42.001,-71.98/);
    assert.equal(await board.locator("[open] .ribbon i").count(), 5);
    assert.match(
      await textOf(await host.show(NEXT_TRAINS, { ...riverton, stationName: "TH1" })),
      /Harbour .* Track 4/,
    );
  }, rivertonWithPlatforms());

  await step("a duration is the difference of the times beside it", async (host) => {
    const reply = await host.call("plan_trip", { ...dc, from: "Bethesda", to: "Rosslyn" });
    const [itinerary] = reply.structuredContent.itineraries;
    const [departure, arrival] = ["2026-09-15T08:33:00-04:00", "2026-09-15T08:58:30-04:00"];
    Object.assign(itinerary, { departure, arrival, durationMinutes: 26 });
    itinerary.legs.at(-1).tight = true;
    const board = await host.mount("plan_trip");
    await host.deliver(board, reply);
    assert.match(
      await textOf(board, "[open] > summary"),
      /^8:33 AM – 8:58 AM 25 min .* Tight change/,
    );
    assert.match(
      await textOf(board, "[open] .timeline"),
      /Metro Center .* Tight change .* Metro Center/,
    );
  });

  await step("a station that the model gave by its id is shown by its name", async (host) => {
    for (const tool of ["get_incidents", "get_elevator_incidents"]) {
      const board = await host.show(tool, { ...dc, station: "A09" });
      assert.match(await textOf(board, ".context"), /Station: Bethesda/);
    }
    const plan = await host.show("plan_trip", { ...dc, from: "A09", to: "C05", via: "A01" });
    assert.match(await textOf(plan, ".context"), /Via: Metro Center/);
    const stops = await host.show("get_bus_stops", { near: "A03" });
    assert.match(await textOf(stops, ".context"), /Near: Dupont Circle/);
  });

  await step("a vehicle that goes on as another line is no change", async (host) => {
    const board = await host.show("plan_trip", { ...riverton, from: "Northgate", to: "Zoo" });
    assert.match(await textOf(board, "[open] > summary"), /No changes/);
    assert.match(await textOf(board, "[open] .timeline"), /Town Hall Stay aboard .* Zoo$/);
  }, rivertonRunningThrough());

  await step("a closure is drawn once, on the board and as a detour's reason", async (host) => {
    const quotes = (text) => text.split("skip Astor Pl in both").length - 1;
    const closed = await textOf(await host.show(NEXT_TRAINS, { ...nyc, stationName: "Astor Pl" }));
    assert.equal(quotes(closed), 1, closed);
    const detour = await host.show("plan_trip", { ...nyc, from: "40.73,-73.991", to: "33 St 6" });
    const text = await textOf(detour);
    assert.match(text, /A detour, because the usual way is closed 6 /);
    assert.equal(quotes(text), 1, text);
  }, astorPlaceClosed);
});
