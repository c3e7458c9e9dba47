// Users keep these files for years. A column may be added; any other change needs a new version and a migration.
import assert from "node:assert/strict";
import { join } from "node:path";
import { DAY_ONE, NOON, tempHistory, visit, ZONE } from "../../support/history.ts";

const batch = {
  timeZone: ZONE,
  visits: [visit("t", 1, "A", 0)],
  coverage: [{ routes: ["R"], from: NOON, to: NOON + 60 }],
};

Deno.test("history's names, columns and coverage are those of version 1", async () => {
  await using history = await tempHistory();
  await history.store.append("town", batch);
  const [[visits], [coverage]] = [history.files("visits"), history.files("coverage")];
  assert.match(
    `${visits} ${coverage}`,
    /^2025-10-06\.\d{13}-[\da-f]{8}\.parquet 2025-10-06\.\d{13}-[\da-f]{8}\.json$/,
  );
  const folder = join(history.dataDir, "history/v1/town");
  assert.deepEqual(JSON.parse(await Deno.readTextFile(join(folder, "coverage", coverage))), {
    timeZone: "America/New_York",
    spans: [{ origin: "feed", routes: ["R"], from: 1759766400, to: 1759766460 }],
  });
  const columns = await history.store.engine.use((database) =>
    database.rows("DESCRIBE FROM read_parquet($path)", { path: join(folder, "visits", visits) })
  );
  const instant = "TIMESTAMP WITH TIME ZONE";
  assert.deepEqual(columns.map((column) => `${column.column_name} ${column.column_type}`), [
    "service_date DATE",
    "trip_id_performed VARCHAR",
    "trip_stop_sequence INTEGER",
    "route_id VARCHAR",
    "direction_id VARCHAR",
    "vehicle_id VARCHAR",
    "stop_id VARCHAR",
    `schedule_arrival_time ${instant}`,
    `schedule_departure_time ${instant}`,
    `actual_arrival_time ${instant}`,
    `actual_departure_time ${instant}`,
    "schedule_relationship VARCHAR",
    "time_source VARCHAR",
    "trip_id_scheduled VARCHAR",
    "is_last_stop BOOLEAN",
    ...["0_3", "3_6", "6_10", "10_15"].map((bucket) => `predicted_arrival_${bucket} ${instant}`),
    "origin VARCHAR",
  ]);
});

Deno.test("a damaged file is named, and a stray one is passed over", async () => {
  await using history = await tempHistory();
  await history.store.append("town", batch);
  const pathOf = (kind) =>
    join(history.dataDir, "history/v1/town", kind, history.files(kind).at(-1));
  await Deno.writeTextFile(join(pathOf("visits"), "../.DS_Store"), "");
  assert.equal((await history.store.visits("town", DAY_ONE)).value.length, 1);
  for (const kind of ["visits", "coverage"]) await Deno.truncate(pathOf(kind), 30);
  const { store } = history;
  assert.match(
    (await store.visits("town", DAY_ONE)).error.message,
    /file 2025-10-06\.\S+\.parquet is damaged/,
  );
  const damaged = await store.withFiles(
    "town",
    async (
      files,
    ) => [await files.coverage({ from: DAY_ONE, to: DAY_ONE }), [...files.damaged.values()]],
  );
  assert.deepEqual(damaged, [[], [DAY_ONE]]);
});

Deno.test("a folder that cannot be written is an error, with no path in it", async () => {
  await using history = await tempHistory();
  await Deno.writeTextFile(join(history.dataDir, "history"), "");
  const { error } = await history.store.append("town", batch);
  assert.equal(error.message, "History in DATA_DIR could not be read or written: Not a directory.");
});

Deno.test("a day's schedule is kept once, and only a stand-in is replaced", async () => {
  await using history = await tempHistory();
  const keep = async (isInForce, origin) => {
    const timetable = {
      covers: () => isInForce,
      scheduleOn: (day) => ({ day, isStandIn: !isInForce, origin, patterns: [] }),
    };
    await history.store.append("town:ferry", { ...batch, timetable });
    const kept = await history.store.withFiles("town:ferry", (files) => files.schedule(DAY_ONE));
    return [
      history.files("schedule", "town.ferry").join().replace(/\d{13}-\w{8}/, "*"),
      kept.origin,
    ];
  };
  assert.deepEqual(await keep(false, 1), ["2025-10-06.*.stand-in.json.gz", 1]);
  assert.deepEqual(await keep(false, 2), ["2025-10-06.*.stand-in.json.gz", 1]);
  assert.deepEqual(await keep(true, 3), ["2025-10-06.*.json.gz", 3]);
  assert.deepEqual(await keep(true, 4), ["2025-10-06.*.json.gz", 3]);
});

Deno.test("a file without the columns of predictions is read, and merged with one that has them", async () => {
  await using history = await tempHistory();
  const { store } = history;
  await store.append("town", batch);
  const path = join(history.dataDir, "history/v1/town/visits", history.files("visits")[0]);
  await store.engine.use((database) =>
    database.run(
      "COPY (SELECT COLUMNS(name -> name NOT LIKE 'predicted%') FROM read_parquet($path)) TO $older",
      { path, older: `${path}.parquet` },
    )
  );
  await Deno.rename(`${path}.parquet`, path);
  const kept = async () =>
    (await store.visits("town", DAY_ONE)).value.map((one) => one.predicted_arrival_0_3);
  assert.deepEqual(await kept(), [null]);
  await store.append("town", {
    ...batch,
    visits: [visit("u", 1, "A", 900, { predicted_arrival_0_3: NOON })],
  });
  await store.merge("town");
  assert.deepEqual(await kept(), [null, NOON]);
});
