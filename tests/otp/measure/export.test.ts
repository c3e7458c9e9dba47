import assert from "node:assert/strict";
import { join } from "node:path";
import { exportDataset } from "../../../cli/export.ts";
import { parseDay } from "../../../domain/calendar-day.ts";
import { openVisitFiles } from "../../../otp/store/score-visits.ts";
import { engine, folder, toolsFor, toolsForRows, toolsOn, trip } from "../support.ts";

const samples = toolsOn(undefined);
const ZONE = { timezone: "Asia/Kolkata" };

async function exported(tools, dataset, options) {
  let text = "";
  const output = new WritableStream({
    write: (bytes) => void (text += new TextDecoder().decode(bytes)),
  });
  const result = await exportDataset(tools.datasets, { dataset, ...options }, output, {});
  return result.ok ? text : result.error.message;
}

/** An export holds what ran, and not the timetable that it was joined with. */
const withoutTimetable = (group) => ({
  ...group,
  scheduled_trips: null,
  missing_trips: null,
  delivered_pct: null,
});

const hasRun = ({ scored_pct }) => scored_pct !== null;

const scores = async (tools, args) => {
  const { groups, cause } = await tools.breakdown({ by: "hour", ...args });
  return [groups.filter(hasRun).map(withoutTimetable), cause];
};

Deno.test("what is exported reads back with the same scores, as CSV and as Parquet", async () => {
  for (const dataset of ["trips", "sample-stops"]) {
    const expected = await scores(samples, { dataset });
    assert.deepEqual(await scores(toolsFor(await exported(samples, dataset))), expected);
    const path = join(folder(), "visits [1].parquet");
    assert.equal(await exported(samples, dataset, { parquet: path }), "");
    assert.deepEqual(await scores(toolsOn(path, ZONE)), expected);
  }
});

Deno.test("dates narrow an export, formulas stay text, and a bad path is explained", async () => {
  const tools = toolsForRows([trip("=a", 0), trip("b", 0, { day: "2026-06-16" })]);
  const lines = (await exported(tools, "trips", { to: "2026-06-15" })).trim().split("\r\n");
  assert.deepEqual([lines.length, lines[1].split(",")[1]], [3, `"'=a"`]);
  assert.match(
    await exported(tools, "trips", { parquet: join(folder(), "no/such") }),
    /cannot be written/,
  );
});

Deno.test("recorded stop visits are a dataset, scored as their export is", async () => {
  const days = [];
  for (const date of ["15", "16", "17", "18", "19"].map((each) => `2026-06-${each}`)) {
    const [parquet, path] = ["exported", "recorded"].map((name) => join(folder(), name + date));
    await exported(samples, "sample-stops", { from: date, to: date, parquet });
    await engine.use((database) =>
      database.run(
        "COPY (SELECT *, 'stopped' AS time_source, trip_id_performed AS trip_id_scheduled FROM read_parquet($parquet)) TO $path (FORMAT parquet)",
        { parquet, path },
      )
    );
    days.push({ day: parseDay(date), path });
  }
  const about = { id: "town", name: "Town", held: days.map(({ day }) => day), warnings: [] };
  const open = (work) => openVisitFiles(engine, { ...about, days, ...ZONE }, work);
  const others = () => Promise.resolve([{ id: "town", kind: "history", isPublic: true, open }]);
  const tools = toolsOn(undefined, undefined, { others });
  const figures = async (dataset) => [
    (await tools.byStop({ dataset, route: "12" })).stops,
    (await tools.breakdown({ dataset, by: "hour" })).groups.filter(hasRun).map((group) => ({
      ...withoutTimetable(group),
      passenger_late_pct: null,
    })),
    (await tools.quality({ dataset })).cancelled_trips,
  ];
  assert.deepEqual(await figures("town"), await figures("sample-stops"));
  assert.equal((await exported(tools, "town")).split("\n").length, 402);
});
