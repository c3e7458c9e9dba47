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
});
