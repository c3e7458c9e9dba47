import assert from "node:assert/strict";
import { realtimeFeed } from "../support/agency/realtime.ts";
import { RIVERTON } from "../support/agency/riverton.ts";
import { accessibilityFindings, needsBrowser } from "../support/browser.ts";
import { midnightOf, startWithHistory, TODAY } from "../support/history.ts";
import { FOR_THE_MODEL, startBrowser, textOf } from "./host.ts";

const HISTORY = "get_service_history";
const AMBER = { city: "riverton", line: "Amber" };
const HOUR = 3600;
const [THURSDAY, FRIDAY] = [TODAY - 5, TODAY - 4];

const titlesOf = (board, kind) =>
  board.locator(`.column${kind}`).evaluateAll((all) => all.map(({ title }) => title));

Deno.test("the Board draws history", needsBrowser, async (t) => {
  // The recorder was off from Thursday until noon on Friday, and on the 1st all ran 25 minutes late.
  await using headway = await startWithHistory({
    days: 35,
    coverageGaps: [{ from: midnightOf(THURSDAY), to: midnightOf(FRIDAY) + 12 * HOUR }],
    late: (_trip, day, position) => day === TODAY - 14 && position === 3 ? 1500 : 0,
  });
  await using browser = await startBrowser();
  await using host = await browser.openHost(headway);

  await t.step("a day that was not recorded keeps its place, as a coverage gap", async () => {
    const board = await host.show(HISTORY, { ...AMBER, from: "2026-09-08", to: "2026-09-14" });
    assert.match(await textOf(board, "h1"), /^Only 78.6% was recorded; /);
    assert.equal(await board.locator(".column").count(), 7);
    assert.deepEqual(await titlesOf(board, ".is-unrecorded"), ["Thu, Sep 10: not recorded"]);
    assert.equal(await board.locator(".is-unrecorded .fill").count(), 0);
    assert.match((await titlesOf(board, ".is-partial")).join(), /^Fri, Sep 11: .* 50% recorded$/);
    assert.equal(await board.locator(".column .reference").count(), 6);
    assert.match(
      await textOf(board),
      /Not recorded: Thu, Sep 10, 12:00 AM to Fri, Sep 11, 12:00 PM/,
    );
    await host.restyle(board, "dark", 320);
    assert.equal(await board.evaluate("document.documentElement.scrollWidth"), 320);
    assert.deepEqual(await accessibilityFindings(board), []);
  });

  await t.step("so does an hour, but not what was never asked about", async () => {
    const friday = { ...AMBER, from: "2026-09-11", to: "2026-09-11" };
    const hours = await host.show(HISTORY, {
      ...friday,
      by: "hour",
      fromTime: "10:00",
      toTime: "14:00",
    });
    assert.deepEqual(await titlesOf(hours, ".is-unrecorded"), [
      "10:00: not recorded",
      "11:00: not recorded",
    ]);
    assert.equal(await hours.locator(".column").count(), 4);
    const weekdays = await host.show(HISTORY, {
      ...AMBER,
      from: "2026-09-08",
      to: "2026-09-14",
      days: "weekday",
    });
    assert.equal(await weekdays.locator(".column").count(), 5);
  });

  await t.step("with nothing recorded, there is no figure and no verdict", async () => {
    const board = await host.show(HISTORY, { ...AMBER, from: "2026-09-10", to: "2026-09-10" });
    assert.equal(await textOf(board, "h1"), "Nothing was recorded");
    assert.doesNotMatch(await textOf(board), /mean wait|usual/i);
  });

  await t.step("each past day is a bar, and only a late one crosses the deadline", async () => {
    const args = {
      city: "riverton",
      from: "Northgate",
      to: "Harbour",
      arriveBy: "2026-09-15T09:30",
      confidence: 0.8,
    };
    const { leaveBy, evidence } = await headway.call("when_to_leave", args);
    const board = await host.show("when_to_leave", args);
    assert.equal(await board.locator(".leave-by time").getAttribute("datetime"), leaveBy);
    assert.match(await textOf(board), /80% sure of arriving by 9:30 AM on Tue, Sep 15/);
    assert.doesNotMatch(await textOf(board), FOR_THE_MODEL);
    assert.match((await titlesOf(board, ".is-late")).join(), /^Tue, Sep 1: [\d.]+ min late$/);
    const deadline = await board.locator(".rule.strong").boundingBox();
    const bars = await Promise.all(
      (await board.locator(".column .fill").all()).map((bar) => bar.boundingBox()),
    );
    assert.deepEqual(
      bars.map(({ y }) => y < deadline.y),
      evidence.results.map(({ minutesLate }) => minutesLate > 0),
    );
  });

  await t.step("a day on which the route did not run is the worst, not a blank", async () => {
    const args = {
      city: "riverton",
      from: "Northgate",
      to: "Harbour",
      arriveBy: "09:30",
      confidence: 0.8,
    };
    const reply = await host.call("when_to_leave", args);
    reply.structuredContent.evidence.results[0].minutesLate = null;
    const board = await host.mount("when_to_leave");
    await host.deliver(board, reply);
    assert.match((await titlesOf(board, ".is-late"))[0], /The route did not run/);
    assert.match(await board.locator(".fill").first().getAttribute("style"), /height: 100%/);
  });
  assert.deepEqual(host.problems, []);
});

Deno.test("advice for a route that is closed that day is struck out", needsBrowser, async () => {
  const alert = {
    effect: 1,
    informedEntity: [{ routeId: "1" }],
    headerText: { translation: [{ text: "No Amber trains" }] },
  };
  const files = { [RIVERTON.alerts]: realtimeFeed([{ alert }]) };
  await using headway = await startWithHistory({}, { files });
  await using browser = await startBrowser();
  await using host = await browser.openHost(headway);
  const board = await host.show("when_to_leave", {
    city: "riverton",
    from: "Northgate",
    to: "Harbour",
    arriveBy: "09:30",
  });
  assert.match(await textOf(board, ".leave-by"), /This route is closed that day$/);
  assert.equal(
    await board.locator(".leave-by time")
      .evaluate((time) => getComputedStyle(time).textDecorationLine),
    "line-through",
  );
});
