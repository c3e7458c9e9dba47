import assert from "node:assert/strict";
import { TOOLS } from "../mcp/tools/all.ts";
import { EXAMPLE_GROUPS } from "../static/try/examples.ts";
import { RIVERTON } from "./support/agency/riverton.ts";
import {
  accessibilityFindings,
  launchBrowser,
  needsBrowser,
  ONE_RENDERER,
} from "./support/browser.ts";
import { startHeadway } from "./support/headway.ts";
import { startWithHistory } from "./support/history.ts";
import { startWithAgency } from "./support/pretend-agency.ts";

Deno.test("with sign-in, /try and its files do not exist", async () => {
  await using headway = await startHeadway({ GITHUB_CLIENT_ID: "a", GITHUB_CLIENT_SECRET: "b" });
  for (const path of ["/try", "/assets/try.js", "/assets/try.css"]) {
    const response = await fetch(headway.url + path);
    await response.body.cancel();
    assert.equal(response.status, 404, path);
  }
  assert.doesNotMatch(await (await fetch(headway.url)).text(), /\/try/);
});

Deno.test("in Chromium, /try asks the server and the Board draws", needsBrowser, async (t) => {
  await using headway = await startWithHistory();
  await using browser = await launchBrowser(ONE_RENDERER);
  const page = await browser.newPage({ viewport: { width: 1280, height: 1600 } });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (line) => line.type() === "error" && problems.push(line.text()));
  const board = page.frameLocator("iframe");
  const field = (name) => page.locator(`[name="${name}"]`);
  const ask = () => page.getByRole("button", { name: "Ask" }).click();
  /** What an assistant would be given, once the Board has drawn it. */
  async function reply() {
    const text = await page.locator("pre").textContent();
    await board.locator(".skeleton").waitFor({ state: "detached" });
    return text;
  }

  await t.step("the front page leads to it, and an unknown address leads there", async () => {
    assert.equal((await page.goto(`${headway.url}/no/such/page`)).status(), 404);
    assert.deepEqual(await accessibilityFindings(page), []);
    await page.getByRole("link", { name: "Go to the front page" }).click();
    await page.getByRole("link", { name: "Try it" }).click();
    await page.getByText("choose a question below").waitFor();
    problems.length = 0;
  });

  await t.step("every example is answered, or says how to get the history it needs", async () => {
    for (const { heading, examples } of EXAMPLE_GROUPS) {
      for (const { text } of examples) {
        await page.getByRole("link", { name: text }).click();
        const given = await reply();
        if (heading === "What really ran") assert.match(given, /import nyc/, text);
        else assert.doesNotMatch(JSON.parse(given).warnings.join(), /no such argument/, text);
        assert.doesNotMatch(await board.locator("main").innerText(), /could not draw/, text);
      }
    }
  });

  await t.step(
    "every tool has a form in plain words, with each argument that a person might give",
    async () => {
      for (const { name, input } of TOOLS) {
        await page.getByLabel("Question", { exact: true }).selectOption(name);
        const names = await page.locator(
          "form [name]:not(.ticks *), .ticks label:first-of-type [name]",
        ).evaluateAll((all) => all.map((f) => f.name));
        const expected = Object.keys(input.shape).filter((one) =>
          !["file", "aboard", "tripRef", "offset", "format"].includes(one)
        );
        assert.deepEqual(names.sort(), expected.sort());
        assert.doesNotMatch(
          (await page.locator("form label").allTextContents()).join(),
          /[a-z][A-Z]|_/,
        );
      }
    },
  );

  await t.step("the form's values take their types, and the address keeps them", async () => {
    await page.getByLabel("Question", { exact: true }).selectOption("route_otp_summary");
    await field("route").fill("12");
    await page.getByText("More options").click();
    await field("late_threshold_min").fill("5");
    await ask();
    const { late_pct } = await headway.call("route_otp_summary", {
      route: "12",
      late_threshold_min: 5,
    });
    assert.equal(JSON.parse(await reply()).late_pct, late_pct);
    await page.getByText("deno task call route_otp_summary route=12 late_threshold_min=5").waitFor({
      state: "attached",
    });
    await page.reload();
    await board.getByText(`${late_pct}%`).first().waitFor();
    assert.equal(await field("late_threshold_min").inputValue(), "5");
    await page.goBack();
    await page.getByText("deno task call data_quality_report").waitFor({ state: "attached" });
  });

  await t.step("kinds of vehicle are ticked, since nobody could guess their names", async () => {
    await page.goto(`${headway.url}/try?tool=get_line_status&city=riverton&modes=bus`);
    assert.ok(await page.getByLabel("Bus", { exact: true }).isChecked());
    await page.getByLabel("Rail", { exact: true }).check();
    await ask();
    await page.getByText("get_line_status city=riverton modes=rail,bus").waitFor({
      state: "attached",
    });
  });

  await t.step("the Board can call tools itself, and the JSON follows it", async () => {
    await page.goto(`${headway.url}/try?tool=get_service_history&city=riverton`);
    assert.ok(JSON.parse(await reply()).overall.trips > 0);
    assert.equal(await field("city").inputValue(), "riverton");
    await board.getByRole("button", { name: "Refresh" }).click();
    await board.getByText("Refreshed").waitFor({ state: "attached" });
    await page.goto(`${headway.url}/try?tool=get_line_status&city=riverton`);
    assert.doesNotMatch(await reply(), /503/);
    headway.agency.fault = () => ({ status: 503 });
    headway.skip(3600);
    await board.getByRole("button", { name: "Refresh" }).click();
    await page.locator("pre", { hasText: "503" }).waitFor({ state: "attached" });
    headway.agency.fault = () => undefined;
    headway.skip(3600);
  });

  await t.step("a station can be chosen, and a table saved", async () => {
    await page.goto(`${headway.url}/try?tool=get_station_predictions&city=nyc&stationName=86+St`);
    await board.getByRole("button", { name: /Brooklyn/ }).first().click();
    await board.getByRole("heading", { name: "86 St", exact: true }).waitFor();
    assert.equal(JSON.parse(await reply()).stationName, "86 St");
    await page.getByRole("link", { name: "Which rows were set aside" }).click();
    const saving = page.waitForEvent("download");
    await board.getByRole("button", { name: /Save/ }).first().click();
    const file = await saving;
    assert.match(file.suggestedFilename(), /\.csv$/);
    assert.match(await Deno.readTextFile(await file.path()), /^TRIP_017,R-18,/m);
  });

  await t.step(
    "a city and a dataset are kept from one question to the next, and times are read as typed",
    async () => {
      await page.goto(`${headway.url}/try`);
      await page.getByLabel("City").fill("Riverton");
      await page.getByLabel("From").fill("Northgate");
      await page.getByLabel("To", { exact: true }).fill("Zoo");
      await page.getByLabel("Leave at").fill("tomorrow 8:30");
      await ask();
      assert.match(JSON.parse(await reply()).itineraries[0].departure, /^2026-09-16T08:3/);
      await page.getByRole("link", { name: "Where along it" }).click();
      await reply();
      await page.getByLabel("Question", { exact: true }).selectOption("list_late_trips");
      assert.equal(await field("dataset").inputValue(), "sample-stops");
      await page.getByLabel("Question", { exact: true }).selectOption("get_incidents");
      assert.equal(await field("city").inputValue(), "Riverton");
    },
  );

  await t.step("neither an example nor a refused city replaces the city that is kept", async () => {
    await page.getByRole("link", { name: "Is the subway running well?" }).click();
    await reply();
    await page.goto(`${headway.url}/try?tool=get_line_status&city=Rivertn`);
    await reply();
    await page.goto(`${headway.url}/try`);
    assert.equal(await field("city").inputValue(), "Riverton");
  });

  await t.step(
    "a journey's ends follow it to another kind of journey, and not to a period",
    async () => {
      const question = page.getByLabel("Question", { exact: true });
      await field("from").fill("Northgate");
      await field("to").fill("Zoo");
      await question.selectOption("route_otp_summary");
      assert.equal(await page.getByLabel("First day").inputValue(), "");
      await question.selectOption("when_to_leave");
      await field("arriveBy").fill("tomorrow 9am");
      await page.getByText("More options").click();
      await page.getByLabel("How sure").fill("80%");
      await ask();
      const { from, to, confidence } = JSON.parse(await reply());
      assert.deepEqual([from.name, to.name, confidence], ["Northgate", "Zoo", 0.8]);
      await page.goto(`${headway.url}/try?tool=route_otp_summary&from=soon`);
      await board.getByText("“First day” is").waitFor();
    },
  );

  await t.step("on a phone, a further answer is brought into view", async () => {
    await page.setViewportSize({ width: 390, height: 700 });
    await page.goto(`${headway.url}/try?tool=plan_trip&city=nyc&from=Astor+Pl&to=Bedford+Av`);
    await reply();
    await board.locator(".itinerary > summary").last().click();
    await board.getByRole("button", { name: "Follow it" }).last().click();
    await board.locator(".progress").waitFor();
    const { y } = await board.locator("h1").boundingBox();
    assert.ok(y >= 0 && y < 700, `${y}`);
    await page.setViewportSize({ width: 1280, height: 1600 });
  });

  await t.step("the briefing prints on one page", async () => {
    await page.getByRole("link", { name: "What went wrong" }).click();
    await page.getByRole("button", { name: "Print" }).waitFor();
    assert.equal((await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
  });

  await t.step("it is accessible, fits a phone, and the Board follows its theme", async () => {
    for (const [width, colorScheme] of [[1280, "light"], [320, "dark"]]) {
      await page.setViewportSize({ width, height: 1600 });
      await page.emulateMedia({ colorScheme });
      await board.locator(`html[data-theme="${colorScheme}"]`).waitFor();
      assert.deepEqual(await accessibilityFindings(page), []);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
    }
  });

  await t.step("what is wrong is named, and stays text", async () => {
    await page.goto(`${headway.url}/try?tool=<b>x</b>`);
    await page.getByText("No tool is named “<b>x</b>”").waitFor();
    await page.goto(`${headway.url}/try?tool=rank_routes&profile={`);
    assert.match(await reply(), /“Profile” is not JSON/);
    await page.goto(`${headway.url}/try?tool=rank_routes&min_trips=few`);
    assert.match(await reply(), /min_trips/);
    assert.deepEqual(problems, []);
  });

  await t.step("with the server down it says so, and can try again", async () => {
    await page.goto(`${headway.url}/try?tool=list_datasets`);
    await reply();
    await page.route("**", (route) => route.abort());
    await ask();
    await page.getByRole("alert").getByText("Headway did not answer").waitFor();
    assert.equal(await page.getByText("Asking…").count(), 0);
    await page.unrouteAll();
    await page.getByRole("button", { name: "Try again" }).click();
    assert.ok(JSON.parse(await reply()).datasets.length > 0);
  });

  await t.step("a download shows its progress, and the answer follows by itself", async () => {
    await using slow = await startWithAgency();
    const { promise: held, resolve: release } = Promise.withResolvers();
    slow.agency.fault = (path) => path === RIVERTON.timetable ? held : undefined;
    const first = slow.rpc("tools/call", {
      name: "get_line_status",
      arguments: { city: "riverton" },
    });
    while (slow.agency.count(RIVERTON.timetable) === 0) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    slow.skip(20);
    await page.goto(`${slow.url}/try?tool=plan_trip&city=Riverton&from=Northgate&to=Zoo`);
    await page.getByText(/still loading .* The answer will follow/).waitFor();
    assert.equal(await page.getByRole("progressbar").count(), 1);
    release(undefined);
    await first;
    await board.getByRole("heading", { name: "Northgate to Zoo" }).waitFor();
    await page.getByRole("progressbar").waitFor({ state: "detached" });
  });

  await t.step(
    "the answer also follows a download that the Board's own call waits for",
    async () => {
      await page.goto(`${headway.url}/try?tool=get_station_predictions&city=nyc&stationName=86+St`);
      await reply();
      const plain = "Headway is still loading the street map.";
      const _meta = { "headway/refusal": { kind: "unavailable", plain, isLoading: true } };
      await page.route("**/mcp", (route) =>
        route.fulfill({
          json: {
            jsonrpc: "2.0",
            id: route.request().postDataJSON().id,
            result: { resultType: "complete", isError: true, content: [], _meta },
          },
        }), { times: 1 });
      await board.getByRole("button", { name: /Brooklyn/ }).first().click();
      await page.getByText(`${plain} The answer will follow`).waitFor();
      await board.getByRole("heading", { name: "86 St", exact: true }).waitFor();
    },
  );
});
