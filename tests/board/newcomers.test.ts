import assert from "node:assert/strict";
import { gtfsZip } from "../support/agency/gtfs.ts";
import { railroadFiles } from "../support/agency/railroads.ts";
import { RIVERTON } from "../support/agency/riverton.ts";
import { townTables, trip } from "../support/agency/town.ts";
import { needsBrowser } from "../support/browser.ts";
import { startWithHistory, TODAY } from "../support/history.ts";
import { startBrowser, textOf } from "./host.ts";
import { stepsIn } from "./steps.ts";

const SAMPLE = { dataset: "sample-stops" };
const HELPFUL = { isHelpful: true };
const folder = Deno.makeTempDirSync();
addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));

/** Twelve routes that are on time for four weeks, and all late on the last day. */
function troubledExport() {
  const rows = Array.from({ length: 26 }, (_, day) => `2026-06-${`${day + 1}`.padStart(2, "0")}`)
    .flatMap((day) =>
      Array.from(
        { length: 12 * 12 },
        (_, n) =>
          `${day}-${n},${day},Crosstown ${n % 12},bus ${day} ${n},${day} ${
            10 + Math.floor(n / 12)
          }:00,${day} ${10 + Math.floor(n / 12)}:${day.endsWith("26") ? 25 : "01"}`,
      )
    );
  const path = `${folder}/trips.csv`;
  Deno.writeTextFileSync(
    path,
    ["trip_id,service_date,route_id,vehicle,scheduled_arrival,actual_arrival", ...rows].join("\n"),
  );
  return { OTP_TRIPS_CSV: path };
}

const saved = async ({ page }) =>
  (await page.evaluate("host.received")).at(-1).contents[0].resource;
const isAnswered = async (board) => {
  await board.locator(".skeleton").waitFor({ state: "detached" });
  return await board.locator(".source").count() === 1;
};

Deno.test("the Board, for someone who has never seen it", needsBrowser, async (t) => {
  await using browser = await startBrowser();
  const step = stepsIn(t, browser);

  await step("a journey is on a map, and a leg names its train, delay and fare", async (host) => {
    const board = await host.show("plan_trip", {
      city: "nyc",
      from: "Union Square",
      to: "White Plains Metro-North",
    });
    const first = board.locator(".itinerary").first();
    assert.match(await textOf(first, ".timeline"), /2 min late .*Metro-North 1\d\d/);
    const drawn = await first.locator(".map polyline").evaluateAll((all) =>
      all.map((
        line,
      ) => [line.points.length, line.getAttribute("style") ?? "", line.classList.length])
    );
    assert.ok(
      drawn.some(([points, style]) => points >= 4 && /#[\da-f]{6}/i.test(style)) &&
        drawn.some(([, , isWalk]) => isWalk),
      JSON.stringify(drawn),
    );
    const subway = await host.show("plan_trip", {
      city: "nyc",
      from: "Astor Pl",
      to: "Bedford Av",
    });
    assert.match(
      await textOf(subway.locator(".itinerary").first(), ".timeline"),
      /MTA .*\$3\.00.*MTA .*No further fare/,
    );
  }, railroadFiles());

  await step("a departure leads to its train's progress, and back", async (host) => {
    const board = await host.show("get_station_predictions", {
      city: "nyc",
      stationName: "Harlem-125 St Metro-North",
    });
    await board.getByRole("button", { name: "White Plains" }).click();
    await board.getByRole("heading", { name: /Metro-North.106 to White Plains/ }).waitFor();
    await board.getByRole("button", { name: "Back" }).click();
    await board.getByRole("heading", { name: "Harlem-125 St" }).waitFor();
    assert.equal(await board.getByRole("button", { name: "Back" }).count(), 0);
  }, railroadFiles());

  const names = ["Ronkonkoma Branch", "Northumberland", "Donaudampfschifffahrtsgesellschaft"];
  await step("a line's badge never breaks within a word", async (host) => {
    for (
      const [tool, args] of [
        ["get_station_predictions", { stationName: "Quay" }],
        ["plan_trip", { from: "Quay", to: "Fair" }],
        ["get_line_status", {}],
        ["search_stations", { query: "Quay" }],
      ]
    ) {
      const board = await host.show(tool, { city: "riverton", ...args });
      await host.restyle(board, "light", 320);
      const linesOfWords = await board.locator(".badge:visible").evaluateAll((badges) =>
        badges.flatMap(({ firstChild: text }) =>
          [...text.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            return new Set([...range.getClientRects()].map(({ top }) => top)).size;
          })
        )
      );
      assert.deepEqual([...new Set(linesOfWords)], [1], tool);
      assert.equal(await board.evaluate("document.documentElement.scrollWidth"), 320, tool);
    }
  }, {
    [RIVERTON.timetable]: gtfsZip(townTables({
      trips: names.map((name, n) => trip(`t${n}`, name, `Quay@08:4${n} Fair@08:5${n}`)),
    })),
  });

  await step("the quality report shows how the columns were read", async (host) => {
    assert.match(
      await textOf(await host.show("data_quality_report", {})),
      /How the columns were read .*Vehicle “vehicle_plate”/,
    );
  });

  await step(
    "the sample with stops answers every question that its views lead to",
    async (host) => {
      for (
        const [tool, args] of [["route_otp_summary", {}], ["route_otp_summary", { route: "12" }], [
          "otp_briefing",
          {},
        ], ["otp_briefing", { from: "2026-06-18", to: "2026-06-19", route: "12" }]]
      ) {
        const board = await host.show(tool, { ...SAMPLE, ...args });
        const missing = /Missing (\d+)/.exec(await textOf(board, ".promised"))[1];
        for (let at = 0; at < await board.locator(".go-on").count(); at++) {
          await board.locator(".go-on").nth(at).click();
          assert.ok(await isAnswered(board), await textOf(board));
          if (at === 0 && missing > 0) {
            assert.equal(await textOf(board, "h1"), `${missing} missing`);
          }
          await board.getByRole("button", { name: "Back" }).click();
          await board.locator(".promised").waitFor();
        }
      }
      for (const by of ["driver", "depot", "vehicle", "direction"]) {
        assert.ok(await isAnswered(await host.show("otp_breakdown", { ...SAMPLE, by })), by);
      }
      const board = await host.show("otp_by_stop", SAMPLE);
      await board.getByRole("button", { name: "R-12" }).click();
      assert.ok(await isAnswered(board));
    },
  );

  await step(
    "a cut list says so, and its CSV holds every row",
    async (host) => {
      for (
        const [tool, args, rows] of [["list_late_trips", {}, 144], [
          "rank_routes",
          { limit: 5 },
          12,
        ], ["otp_breakdown", { by: "vehicle", from: "2026-06-24" }, 432]]
      ) {
        const board = await host.show(tool, args, HELPFUL);
        assert.match(
          await textOf(board),
          /holds (1 to|the worst) \d+ of|5 of 12 routes.*only a part of the ranking/,
        );
        await board.getByRole("button", { name: "Save CSV" }).first().click();
        await board.getByText(`Saved ${rows} rows`).waitFor();
        assert.equal((await saved(host)).text.trim().split("\n").length, rows + 1);
      }
      const alone = await host.show("list_late_trips", { limit: 20 }, {
        ...HELPFUL,
        callsTools: false,
      });
      await alone.getByRole("button", { name: "Save CSV" }).click();
      await alone.getByText("Saved 20 rows, which is only part of the list").waitFor();
      assert.equal((await saved(host)).uri, "file:///late-trips-only-20-rows.csv");
    },
    {},
    troubledExport(),
  );

  await step(
    "a briefing with every finding prints on one page",
    async (host) => {
      const board = await host.show("otp_briefing", {}, { ...HELPFUL, theme: "dark" });
      assert.equal(await board.locator(".findings > li").count(), 10);
      await board.getByRole("button", { name: "Save to print" }).click();
      await host.page.waitForFunction("host.received.length > 0");
      const { text } = await saved(host);
      assert.doesNotMatch(text, /<script|<button/);
      await host.page.setContent(text);
      for (const format of ["A4", "Letter"]) {
        const pdf = await host.page.pdf({
          format,
          margin: { top: "1.5cm", bottom: "1.5cm", left: "1.5cm", right: "1.5cm" },
        });
        assert.equal(pdf.toString("latin1").match(/\/Type \/Page\b/g).length, 1, format);
      }
    },
    {},
    troubledExport(),
  );

  await t.step("a verdict that came from closures does not speak of waits", async () => {
    const isClosed = ({ route }, day, position) =>
      route === "1" && day > TODAY - 4 && position === 1;
    await using headway = await startWithHistory({
      days: 35,
      late: (...call) => isClosed(...call) ? null : 0,
    });
    await using host = await browser.openHost(headway);
    const headline = await textOf(
      await host.show("get_service_history", {
        city: "riverton",
        line: "Amber",
        from: "2026-09-08",
        to: "2026-09-14",
      }),
      "h1",
    );
    assert.match(headline, /more was closed than usual$/);
    assert.doesNotMatch(headline, /wait/);
  });
});
