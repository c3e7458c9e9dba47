import assert from "node:assert/strict";
import { TOOLS } from "../../mcp/tools/all.ts";
import { railroadFiles } from "../support/agency/railroads.ts";
import { accessibilityFindings, needsBrowser } from "../support/browser.ts";
import { startWithHistory } from "../support/history.ts";
import { CASES } from "./cases.ts";
import { FOR_THE_MODEL, startBrowser, textOf } from "./host.ts";

Deno.test("the Board draws every tool's result", needsBrowser, async (t) => {
  await using headway = await startWithHistory({}, { files: railroadFiles() });
  await using browser = await startBrowser();
  await using host = await browser.openHost(headway);

  for (const { name } of TOOLS) {
    await t.step(name, async () => {
      const [args, ...expected] = CASES[name];
      // Not told the tool, the Board must know it by its result, and refresh it by that name.
      const board = await host.show(name, args, { namesTool: false });
      await host.refresh(board);
      assert.deepEqual(host.toolCalls.splice(0), [[name, args], [name, args]]);

      const text = await textOf(board);
      const warnings = (await host.call(name, args))._meta?.["headway/warnings"] ?? [];
      host.toolCalls.length = 0;
      for (
        const words of [
          ...expected,
          ...warnings.filter(({ noticeId }) => !noticeId).map(({ plain }) =>
            plain.replace(/\s+/g, " ")
          ),
        ]
      ) {
        assert.ok(text.includes(words), `"${words}" is not in: ${text}`);
      }
      assert.doesNotMatch(text, /undefined|null|NaN|\[object|Invalid Date/);
      assert.doesNotMatch(text, FOR_THE_MODEL);
      assert.match(
        text,
        /(Live|Data missing) As of .* old|Not live|Sample data Jun|Recorded (Aug|Sep)/,
      );

      for (const [theme, width] of [["light", 760], ["dark", 320]]) {
        await host.restyle(board, theme, width);
        assert.equal(await board.evaluate("document.documentElement.scrollWidth"), width);
        assert.deepEqual(await accessibilityFindings(board), []);
      }
      assert.deepEqual(host.problems, []);
    });
  }

  const paged = TOOLS.filter(({ input }) => "offset" in input.shape);
  const longer = {
    get_bus_routes: {},
    get_bus_stops: {},
    get_train_positions: {},
    get_service_history: { city: "riverton", by: "station" },
  };
  for (const { name } of paged) {
    await t.step(`${name} says that a page is only a part, or past the end`, async () => {
      const args = longer[name] ?? CASES[name][0];
      const first = await textOf(await host.show(name, { ...args, limit: 1 }));
      assert.match(first, /(holds 1 to 1 of \d+|only a part of the \w+)\. Load more/);
      const later = await textOf(await host.show(name, { ...args, offset: 1, limit: 1000 }));
      assert.match(later, /holds 2 to \d+ of|only a part of/);
      const past = await textOf(await host.show(name, { ...args, offset: 5000 }));
      assert.match(past, /This page is past the end/);
      assert.doesNotMatch(past, /NaN/);
    });
  }
});
