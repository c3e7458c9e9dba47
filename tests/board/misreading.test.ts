import assert from "node:assert/strict";
import { RIVERTON } from "../support/agency/riverton.ts";
import { needsBrowser } from "../support/browser.ts";
import { startWithHistory } from "../support/history.ts";
import { startBrowser, textOf } from "./host.ts";
import { stepsIn } from "./steps.ts";

const city = "riverton";

Deno.test("the Board leaves no room for a wrong reading", needsBrowser, async (t) => {
  await using browser = await startBrowser();
  const step = stepsIn(t, browser);

  await step("an answer about another day names it", async (host) => {
    const trip = { city, from: "Northgate", to: "Zoo" };
    assert.match(
      await textOf(await host.show("plan_trip", { ...trip, departAt: "8am" }), ".context"),
      /Tomorrow, Wed, Sep 16/,
    );
    assert.doesNotMatch(
      await textOf(await host.show("plan_trip", { ...trip, departAt: "8pm" }), ".context"),
      /Sep/,
    );
    const board = await host.show("get_station_predictions", {
      city,
      stationName: "Zoo",
      at: "Friday 9am",
    });
    assert.match(await textOf(board, ".context"), /Fri, Sep 18/);
    await board.locator("button.link").first().click();
    await board.locator(".progress").waitFor();
    assert.match(await textOf(board, ".context"), /Fri, Sep 18/);
  });

  await step(
    "Back shows the earlier answer at once, and a late reply does not replace it",
    async (host) => {
      const board = await host.show("get_station_predictions", { city, stationName: "Town Hall" });
      const { promise: held, resolve: release } = Promise.withResolvers();
      await host.page.route("**/mcp", async (route) => {
        if (route.request().postDataJSON()?.params?.name !== "get_trip") return await route.abort();
        await held;
        await route.continue();
      });
      await board.locator("button.link").first().press("Enter");
      await board.locator("h1:focus").waitFor();
      await board.getByRole("button", { name: "Back" }).click();
      await board.getByText("Refresh failed, so this is the earlier answer.").waitFor();
      const late = host.page.waitForEvent("requestfinished");
      release();
      await late;
      await host.refresh(board);
      assert.equal(await textOf(board, "h1"), "Town Hall");
      assert.deepEqual(host.toolCalls.at(-1), ["get_station_predictions", {
        city,
        stationName: "Town Hall",
      }]);
    },
  );

  await step("a misspelt end of a journey can be mended with a tap", async (host) => {
    const board = await host.show("plan_trip", {
      city,
      from: "Northgate",
      to: "Harbour Lights Tower",
    });
    await board.locator(".choices button", { hasText: "Harbour" }).first().click();
    await board.getByRole("heading", { name: "Northgate to Harbour" }).waitFor();
  });

  await step("a station that is found leads to its departures", async (host) => {
    const board = await host.show("search_stations", { city, query: "Zoo" });
    await board.getByRole("option").first().click();
    await board.getByRole("button", { name: "Departures from Zoo" }).click();
    await board.locator(".departures").waitFor();
  });

  await step(
    "with only the notices down, the lines' live data is not blamed",
    async (host, { agency }) => {
      agency.fault = (path) => path === RIVERTON.alerts ? { status: 503 } : undefined;
      const text = await textOf(await host.show("get_line_status", { city }));
      assert.match(text, /Notices could not be checked/);
      assert.doesNotMatch(text, /too little live data/);
    },
  );

  await step(
    "a briefing with no usual still gives its punctuality, in plain words",
    async (host) => {
      const period = { dataset: "sample-stops", from: "2026-06-15", to: "2026-06-19" };
      const { overall, usual } = (await host.call("otp_briefing", period)).structuredContent;
      const text = await textOf(await host.show("otp_briefing", period));
      assert.equal(usual, null);
      assert.ok(text.includes(`${overall.late_pct}%`), text);
      assert.doesNotMatch(text, /\w_\w/);
    },
  );

  await t.step(
    "history names what it compares with, and a time to leave that has gone",
    async () => {
      await using headway = await startWithHistory({ days: 35 });
      await using host = await browser.openHost(headway);
      const week = { city, line: "Amber", from: "2026-09-08", to: "2026-09-11" };
      const compared = await host.show("get_service_history", {
        ...week,
        compareFrom: "2026-08-17",
        compareTo: "2026-08-21",
      });
      assert.match(await textOf(compared, "h1"), /on Aug 17, 2026 to Aug 21, 2026$/);
      assert.match(
        await textOf(await host.show("get_service_history", week)),
        /as usual.*“Usual” means .* Aug 11, 2026 to Sep 7/,
      );

      const board = await host.show("when_to_leave", {
        city,
        from: "Northgate",
        to: "Zoo",
        arriveBy: "8:35",
        stepFree: false,
      });
      assert.match(await textOf(board, ".leave-by"), /^Too late/);
      await board.getByRole("button", { name: "Plan it from now" }).click();
      await board.locator(".itinerary").first().waitFor();
      assert.equal(host.toolCalls.at(-1)[1].stepFree, false);
    },
  );
});
