import assert from "node:assert/strict";
import { csvOf } from "../../static/board/csv.ts";
import { WMATA } from "../support/agency/wmata.ts";
import { needsBrowser } from "../support/browser.ts";
import { FOR_THE_MODEL, startBrowser, textOf } from "./host.ts";
import { stepsIn } from "./steps.ts";

const manyStops = {
  [WMATA.busStops]: JSON.stringify({
    Stops: Array.from({ length: 2500 }, (_, at) => ({
      StopID: `${1000000 + at}`,
      Name: at === 2499 ? "ZINNIA AV + LAST ST" : `ELM ST + NO ${at}`,
      Lat: 38.8 + at % 50 / 250,
      Lon: -77.1 + Math.floor(at / 50) / 250,
      Routes: ["D72"],
    })),
  }),
};

/** What pasting into the chat's own box would give. */
async function pasted({ page }) {
  await page.evaluate(() => {
    const box = document.body.appendChild(document.createElement("textarea"));
    box.onpaste = ({ clipboardData }) =>
      host.pasted = ["plain", "html"].map((type) => clipboardData.getData(`text/${type}`));
  });
  await page.locator("textarea").press("Control+V");
  return await page.evaluate("host.pasted");
}

Deno.test("a table's text stays text in a spreadsheet, and a missing figure is an empty cell", () => {
  assert.equal(
    csvOf([
      { id: "=1+1", delay: -2, late_interval: null, source: { file: 'a,"b"' } },
      { id: "Zürich", delay: null, late_interval: [1, 2], source: { file: "c" } },
    ]),
    "id,delay,late_interval_low,late_interval_high,source_file\r\n" +
      `"'=1+1",-2,,,"a,""b"""\r\nZürich,,1,2,c\r\n`,
  );
});

Deno.test("the Board's tables and pages", needsBrowser, async (t) => {
  await using browser = await startBrowser();
  const step = stepsIn(t, browser);

  await step(
    "a table is copied whole, and saved only where the host allows",
    async (host, headway) => {
      const { csv } = await headway.call("list_late_trips", { format: "csv" });
      const plain = await host.show("list_late_trips", {});
      assert.equal(await plain.getByRole("button", { name: "Save CSV" }).count(), 0);
      await plain.getByRole("button", { name: "Copy" }).click();
      await plain.getByText("Copied 10 rows").waitFor();
      const [text, html] = await pasted(host);
      assert.equal(text.replaceAll("\r", ""), csv.replaceAll("\r", ""));
      assert.match(html, /<td>TRIP_072<\/td>/);

      const board = await host.show("list_late_trips", { limit: 3 }, { isHelpful: true });
      assert.doesNotMatch(await textOf(board), FOR_THE_MODEL);
      await board.getByRole("button", { name: "Load more" }).click();
      await board.locator(".paging").waitFor({ state: "detached" });
      await board.getByRole("button", { name: "Save CSV" }).click();
      await board.getByText("Saved 10 rows").waitFor();
      assert.deepEqual(await host.page.evaluate("host.received[0].contents[0].resource"), {
        uri: "file:///late-trips.csv",
        mimeType: "text/csv",
        text: `\ufeff${csv}`,
      });
    },
  );

  await step("where copying is blocked, the rows can be selected", async (host, headway) => {
    const { csv } = await headway.call("list_late_trips", { format: "csv" });
    const board = await host.show("list_late_trips", {});
    await board.evaluate("document.execCommand = () => false");
    await board.getByRole("button", { name: "Copy" }).click();
    assert.equal(await board.getByRole("textbox").inputValue(), csv.replaceAll("\r", ""));
    assert.match(await textOf(board, ".take-away"), /blocks copying/);
  });

  await step("a filter searches every page, or says that it could not", async (host) => {
    const board = await host.show("get_bus_stops", {});
    await board.getByRole("searchbox").fill("zinnia avenue");
    await board.getByText("1 of 2,500").waitFor();
    assert.match(await textOf(board, "[role=listbox]"), /^ZINNIA AV/);

    const cut = await host.show("get_bus_stops", {});
    await host.page.route("**/mcp", (route) => route.abort());
    await cut.getByRole("searchbox").fill("zinnia");
    await cut.getByText("The rest of the list could not be loaded").waitFor();
    assert.match(await textOf(cut), /Only \d+ of all 2,500 were searched/);
    assert.doesNotMatch(await textOf(cut), /Nothing here has that name/);
  }, manyStops);

  await step(
    "a change on too few trips is not called better, and counts are of the matching",
    async (host) => {
      const args = {
        route: "12",
        by: "day",
        from: "2026-06-18",
        compare_from: "2026-06-15",
        compare_to: "2026-06-17",
      };
      const reply = await host.call("otp_breakdown", args);
      Object.assign(reply.structuredContent.comparison, {
        distinguishable: true,
        change_pct_points: -50,
      });
      const board = await host.mount("otp_breakdown");
      await host.deliver(board, reply);
      assert.match(await textOf(board), /too few to judge by.* Too few trips to judge −50 points/);
      assert.equal(await board.locator(".good").count(), 0);
      assert.match(
        await textOf(await host.show("route_otp_summary", { route: "12" })),
        /Matching trips: 8/,
      );
    },
  );

  await step(
    "a ranking by timepoints draws timepoints, and a stop its three shares",
    async (host) => {
      const ranking = await host.show("rank_routes", { rank_by: "timepoints" });
      assert.match(await textOf(ranking), /1\. R-12 56.3% on time/);
      const stops = await host.show("otp_by_stop", { dataset: "sample-stops", route: "12" });
      assert.equal(
        await stops.locator(".worst .shares").getAttribute("aria-label"),
        "0 early, 1 on time, 18 late",
      );
      const dotAt = async (row) => (await stops.locator(".delay i").nth(row).boundingBox()).x;
      assert.ok(await dotAt(3) - await dotAt(2) > 10 * Math.abs(await dotAt(2) - await dotAt(1)));
    },
  );
});
