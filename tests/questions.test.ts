import assert from "node:assert/strict";
import { TOOLS } from "../mcp/tools/all.ts";
import { railroadFiles } from "./support/agency/railroads.ts";
import { connect } from "./support/clients.ts";
import { startWithHistory } from "./support/history.ts";

const page = Deno.readTextFileSync(new URL("../docs/questions.md", import.meta.url));
const rows = [...page.matchAll(/^\| (.+?) +\| `(\w+) (\{.*\})` +\| `(.+)` +\|$/gm)];

/** Every value at a path such as `lines[].status`. */
function valuesAt(answer, path) {
  return path.replaceAll("[]", "").split(".").reduce(
    (values, key) => values.flatMap((value) => value[key] ?? []),
    [answer],
  );
}

Deno.test("every question in the manual is answered by its call", async (t) => {
  assert.equal(rows.length, page.match(/^\| .*`/gm).length, "every row can be read");
  assert.deepEqual(
    TOOLS.filter(({ name }) => !rows.some((row) => row[2] === name)),
    [],
    "every tool has a question",
  );
  await using headway = await startWithHistory({}, { files: railroadFiles() });
  // Ranges are learnt in the background, once something has asked.
  await headway.call("get_station_predictions", { city: "riverton", stationName: "Zoo" });
  await headway.runBackground();
  await using client = await connect("2026", headway);
  for (const [, question, tool, json, field] of rows) {
    await t.step(question, async () => {
      const { structuredContent, content } = await client.call(tool, JSON.parse(json));
      assert.ok(structuredContent, content[0].text);
      assert.doesNotMatch(structuredContent.warnings.join(), /no such argument/);
      assert.ok(
        valuesAt(structuredContent, field).length > 0,
        `${field} is empty in ${content[0].text}`,
      );
    });
  }
});
