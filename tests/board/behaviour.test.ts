import assert from "node:assert/strict";
import { gtfsZip, NOW } from "../support/agency/gtfs.ts";
import { RIVERTON, rivertonTables } from "../support/agency/riverton.ts";
import { WMATA, wmataSign } from "../support/agency/wmata.ts";
import { accessibilityFindings, needsBrowser } from "../support/browser.ts";
import { startBrowser, textOf } from "./host.ts";
import { stepsIn } from "./steps.ts";

const NEXT_TRAINS = "get_station_predictions";
const BETHESDA = { city: "dc", stationName: "Bethesda" };
const MARKUP = "<img src=/x onerror=alert(1)><b>Zoo</b>";

const later = (seconds) => Date.parse(NOW) + seconds * 1000;
const signs = (...Trains) => JSON.stringify({ Trains });

function rivertonWithMarkup() {
  const tables = rivertonTables();
  tables.stops.find(({ stop_id }) => stop_id === "ZOO").stop_name = MARKUP;
  return { [RIVERTON.timetable]: gtfsZip(tables) };
}

Deno.test("the Board in a host", needsBrowser, async (t) => {
  await using browser = await startBrowser();

  const step = stepsIn(t, browser);

  await step("Refresh shows the new answer and keeps the focus", async (host, headway) => {
    const board = await host.show(NEXT_TRAINS, BETHESDA);
    headway.agency.files[WMATA.predictions] = signs(
      wmataSign("A09", "RD", "Glenmont", "17"),
      wmataSign("A09", "RD", "Shady Grove", "DLY", { Group: "2" }),
    );
    headway.skip(30);
    await host.refresh(board);
    assert.match(await textOf(board), /Refreshed .* Glenmont .* 17 min .* Shady Grove .* Delayed/);
    assert.equal(await textOf(board, ":focus"), "Refresh");
  });

  await step("a failed refresh keeps the earlier answer and says so", async (host, headway) => {
    const board = await host.show("get_incidents", { city: "dc" });
    headway.agency.fault = () => ({ status: 500 });
    headway.skip(3600);
    await host.refresh(board);
    assert.match(await textOf(board), /Refresh failed, so .* WMATA.* Trains share one track/);

    await host.page.route("**/mcp", (route) => route.abort());
    await host.refresh(board);
    assert.match(await textOf(board), /Refresh failed, so .*fetch.* Trains share one track/);

    await host.page.unroute("**/mcp");
    headway.agency.fault = () => undefined;
    headway.skip(3600);
    await host.refresh(board);
    assert.doesNotMatch(await textOf(board), /Refresh failed/);
  });

  await step("Refresh is off, with the reason, where it cannot work", async (host) => {
    const result = await host.call(NEXT_TRAINS, BETHESDA);
    const failure = await host.call(NEXT_TRAINS, { ...BETHESDA, stationName: "Atlantis" });
    for (
      const [options, reply, reason] of [
        [{ callsTools: false }, result, /does not let the Board call tools/],
        [{ namesTool: false }, failure, /did not say which tool/],
        [{}, result, /did not say what was asked/],
      ]
    ) {
      const board = await host.mount(NEXT_TRAINS, options);
      await host.deliver(board, reply);
      assert.match(await textOf(board), reason);
      assert.ok(await board.getByRole("button", { name: "Refresh" }).isDisabled());
    }
  });

  await step("the age goes on counting, and a replayed answer is as old as it is", async (host) => {
    const harbour = { city: "riverton", stationName: "Harbour" };
    const board = await host.show(NEXT_TRAINS, harbour);
    assert.equal(await textOf(board, ".source"), "Live As of 8:30 AM · 0 seconds old");
    await host.page.clock.setFixedTime(later(180));
    await board.getByText("3 minutes old").waitFor();
    assert.equal(await textOf(board, ".source"), "Stale As of 8:30 AM · 3 minutes old");

    await host.page.clock.setFixedTime(later(3 * 86_400));
    const reopened = await host.show(NEXT_TRAINS, harbour);
    assert.equal(
      await textOf(reopened, ".source"),
      "Stale As of Tue, Sep 15, 8:30 AM · 3 days old",
    );
  });

  await step("the timetable standing in is never called live", async (host, { agency }) => {
    agency.fault = () => ({ status: 503 });
    const board = await host.show(NEXT_TRAINS, { city: "nyc", stationName: "Astor Pl" });
    const text = await textOf(board);
    assert.match(text, /Uses the timetable .* come from the timetable.* min\* .* Not tracked/);
    assert.doesNotMatch(text, /Live/);
    assert.deepEqual(await accessibilityFindings(board), []);
  });

  await step(
    "waiting, cancelled and failed calls each say what they are",
    async (host, headway) => {
      const board = await host.mount(NEXT_TRAINS, { theme: "dark" });
      await board.getByRole("heading", { name: "Next trains" }).waitFor();
      assert.match(await textOf(board), /Waiting for the answer/);
      assert.deepEqual(await accessibilityFindings(board), []);
      const animations = () => board.evaluate("document.getAnimations().length");
      assert.ok(await animations() > 0);
      await host.page.emulateMedia({ reducedMotion: "reduce" });
      assert.equal(await animations(), 0);

      await host.send("sendToolInput", { arguments: BETHESDA });
      await host.send("sendToolCancelled", { reason: "Stopped by the user" });
      await board.getByText("Stopped by the user").waitFor();
      await host.refresh(board);
      assert.equal(await textOf(board, "h1"), "Bethesda");

      headway.agency.fault = () => ({ status: 503 });
      const failed = await host.show("get_incidents", { city: "nyc" });
      const refusal = await headway.refusal("get_incidents", { city: "nyc" });
      assert.equal(await textOf(failed, "[role=alert]"), `Unknown just now ${refusal}`);
      assert.deepEqual(await accessibilityFindings(failed), []);
    },
  );

  await step("empty answers and pages say what is and is not there", async (host) => {
    for (
      const [name, args, expected] of [
        [NEXT_TRAINS, BETHESDA, /next is .* at Tue, Sep 15, 8:\d\d AM.* No departures are listed/],
        ["search_stations", { city: "dc", query: "qqqq" }, /No station matches/],
        ["get_incidents", { city: "dc", line: "Red" }, /Line: Red Nothing announced/],
        ["get_elevator_incidents", { city: "dc", station: "Bethesda" }, /No outages reported/],
        ["get_bus_predictions", { stopId: "1000002" }, /No buses are listed/],
        [
          "find_nearby",
          { city: "dc", place: "Glenmont" },
          /no other station is within .* Glenmont Red At this place/,
        ],
        ["list_late_trips", { late_threshold_min: 600 }, /No valid trip was late/],
        ["route_otp_summary", { from: "2026-01-01", to: "2026-01-02" }, /No valid trips to score/],
        ["get_bus_routes", { limit: 1, offset: 1 }, /holds 2 to 2 of 4\. Load more/],
        ["get_bus_routes", { offset: 9 }, /4 routes .* past the end/],
      ]
    ) assert.match(await textOf(await host.show(name, args)), expected);
  }, { [WMATA.predictions]: signs(wmataSign("C05", "BL", "Downtown Largo", "2")) });

  await step(
    "a result is read from its text alone, and a strange one is owned up to",
    async (host) => {
      const { content, structuredContent } = await host.call(NEXT_TRAINS, BETHESDA);
      for (
        const [reply, expected] of [
          [{ content }, /Bethesda .* Glenmont/],
          [{ content: [{ type: "text", text: "Hello" }] }, /not an answer that the Board knows/],
          [
            { content, structuredContent: { ...structuredContent, predictions: null } },
            /could not draw/,
          ],
        ]
      ) {
        const board = await host.mount(NEXT_TRAINS);
        await host.deliver(board, reply);
        assert.match(await textOf(board), expected);
      }
    },
  );

  await step("markup in a name stays text, and a colour stays a colour", async (host) => {
    const result = await host.call("get_stations_by_line", { city: "riverton", lineCode: "Teal" });
    for (const label of result.structuredContent.lineLabels) label.color = "red;background:url(/x)";
    const recoloured = await host.mount("get_stations_by_line");
    await host.deliver(recoloured, result);
    assert.ok((await textOf(recoloured, "[role=listbox]")).includes(MARKUP));
    assert.equal(await recoloured.locator("img, [style*=url], [style*=red]").count(), 0);

    const board = await host.show(NEXT_TRAINS, { city: "riverton", stationName: "ZOO" });
    assert.equal(await textOf(board, "h1"), MARKUP);
    assert.equal(await board.locator("img").count(), 0);
  }, rivertonWithMarkup());

  await step("New York's 496 stations can be explored by keyboard or pointer", async (host) => {
    const board = await host.show("get_all_stations", { city: "nyc" });
    const dots = board.locator("circle.place");
    const { keyboard } = host.page;
    await dots.first().waitFor();
    assert.equal(await dots.count(), 496);
    await host.restyle(board, "dark", 320);
    assert.equal(await board.evaluate("document.documentElement.scrollWidth"), 320);

    await board.getByRole("listbox").press("End");
    assert.match(await textOf(board, "[aria-selected=true]"), /^Zerega Av/);
    assert.equal(await board.locator("text.chosen").textContent(), "Zerega Av");
    assert.ok(await dots.count() < 100, "the map zooms in");
    await keyboard.press("Escape");
    await dots.nth(495).waitFor();

    await keyboard.press("Shift+Tab");
    await keyboard.type("g");
    await board.getByText("21 of 496").waitFor();
    await dots.first().click({ force: true });
    assert.match(await textOf(board, "[aria-selected=true]"), / G$/);
    assert.deepEqual(await accessibilityFindings(board), []);
  });

  await step("opened with no host, it says what it is", async ({ page }, { url }) => {
    await page.goto(`${url}/apps/transit-board.html`);
    assert.match(await textOf(page), /draws Headway's answers inside a chat/);
    assert.deepEqual(await accessibilityFindings(page), []);
  });
});
