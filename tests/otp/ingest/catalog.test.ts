import assert from "node:assert/strict";
import { join } from "node:path";
import { Engine } from "../../../db/engine.ts";
import { counts, file, folder, HEADER, SAMPLE, toolsOn, trip } from "../support.ts";

function operators() {
  const into = folder();
  file(`${HEADER}\n${trip("a", 900)}`, "north.csv", into);
  file('{"name": "North depot"}', "north.profile.json", into);
  Deno.mkdirSync(join(into, "south"));
  file(SAMPLE, "week.csv", join(into, "south"));
  file("a,b\n1,2", "broken.csv", into);
  return toolsOn(undefined, undefined, { folder: into });
}

Deno.test("each file or folder is a dataset, and a broken one hides no other", async () => {
  const tools = operators();
  const { datasets, warnings } = await tools.list();
  assert.deepEqual(datasets.map(({ id }) => id), ["trips", "broken", "north", "south"]);
  assert.deepEqual([datasets[2].name, datasets[3].period.to], ["North depot", "2026-06-19"]);
  assert.match(warnings.join(), /"broken".*not a layout/);
  assert.deepEqual(counts(await tools.summary({ dataset: "North" })), [1, 1, 1]);
  assert.match(await tools.refusal({ dataset: "../north" }), /No dataset is named.*north, south/);
});

Deno.test("a caller without access learns not even a dataset's name, and names no file", async () => {
  const stranger = operators().datasets.limitedTo({ operatorsExports: false, anyFile: false });
  assert.deepEqual((await stranger.list()).sources.map(({ id }) => id), ["trips"]);
  const refusal = async (choice) => (await stranger.open(choice, {})).error;
  assert.deepEqual(
    await refusal({ dataset: "north", profile: {} }),
    await refusal({ dataset: "none" }),
  );
  assert.equal((await refusal({ file: file(SAMPLE) })).kind, "forbidden");
});

Deno.test("an import is reopened by the next process, and made again if it is deleted", async () => {
  const [path, data] = [file(SAMPLE), folder()];
  const open = () => toolsOn(path, undefined, { engine: new Engine(data) });
  const stored = async (tools) => {
    const [trips] = (await tools.datasets.open({}, {})).value.files.wholeTrips;
    return [trips, Deno.statSync(trips).mtime];
  };
  const first = await stored(open());
  Deno.writeTextFileSync(path, SAMPLE);
  const tools = open();
  assert.deepEqual(await stored(tools), first);
  Deno.removeSync(data, { recursive: true });
  assert.equal((await tools.summary()).total_trips, 140);
});

Deno.test("a data folder that cannot be written is named as the cause", async () => {
  const engine = new Engine(join(file("not a folder"), "data"));
  assert.match(await toolsOn(undefined, undefined, { engine }).refusal(), /Set DATA_DIR/);
});

Deno.test("a file that is cut or rewritten while it is read never passes as the whole", async () => {
  const whole = [HEADER, ...Array.from({ length: 50_000 }, (_, at) => trip(at, 0))].join("\n");
  for (const replacement of [whole.slice(0, 5e6), whole.replaceAll("R-1", "R-2")]) {
    const path = file(whole);
    const tools = toolsOn(path);
    const onProgress = () => Deno.writeTextFileSync(path, replacement);
    const { error } = await tools.run("route_otp_summary", {}, { onProgress });
    assert.match(error.message, /changed while it was being read/);
    assert.equal((await tools.summary()).total_trips, replacement.split("\n").length - 1);
  }
});
