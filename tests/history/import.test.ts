import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { importHistory } from "../../cli/import.ts";
import { parseDay } from "../../domain/calendar-day.ts";
import { coveredSpans } from "../../domain/coverage.ts";
import { History } from "../../history/history.ts";
import { subwayArchive } from "../../transit/agencies/mta-subway/archive.ts";
import { subwayLines } from "../../transit/agencies/mta-subway/lines.ts";
import { Transit } from "../../transit/answers/transit.ts";
import { Cities } from "../../transit/city/cities.ts";
import { City } from "../../transit/city/city.ts";
import { downloadWith } from "../../transit/feeds/download.ts";
import { tripIdOf, tripsDuring } from "../../transit/timetable/dated-trips.ts";
import { archiveFile, needsXz, regularTrains, xz } from "../support/archive.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";
import { baseSettings, ROOT, startHeadway, taskArguments } from "../support/headway.ts";
import { DAY_ONE, NOON, tempHistory, visit, ZONE } from "../support/history.ts";
import { startAgency } from "../support/pretend-agency.ts";

const { network } = await bundledNyc();
const DATE = "2025-10-06";
const NOW = "2025-10-09T14:00:00Z";

async function startImporting(url = "") {
  const history = await tempHistory();
  const timetable = () => Promise.resolve({ ok: true, value: network });
  const agency = { timetable, currentTimetable: timetable, lineKnowledge: subwayLines };
  const cities = ["nyc", "town"].map((code) =>
    new City({ code, name: code, agencies: [agency], local: {} })
  );
  const services = new History({
    transit: new Transit(new Cities(cities), () => Date.parse(NOW)),
    engine: history.store.engine,
    archives: new Map([["nyc", subwayArchive(url)]]),
    download: downloadWith(fetch),
    clock: Date.now,
  });
  async function run(city, ...rest) {
    const source = rest[0] === "--last" ? { paths: [], last: +rest[1] } : { paths: rest };
    const report = await importHistory(services, { city, ...source }, {});
    return { ok: report.ok, text: report.ok ? report.value.join("\n") : report.error.message };
  }
  return {
    ...history,
    run,
    async add(date, trains) {
      const path = join(history.dataDir, `download (${date}).tar.xz`);
      await Deno.writeFile(path, await archiveFile(date, trains));
      const { ok, text } = await run("nyc", path);
      assert.ok(ok, text);
      return text;
    },
    visits: async (day = DAY_ONE) => (await history.store.visits("nyc", day)).value,
    async heard(line) {
      const all = await history.store.coverage("nyc", { from: DAY_ONE - 1, to: DAY_ONE + 3 });
      return coveredSpans(all.value, [line])
        .map(({ from, to }) =>
          [from, to].map((time) => network.zone.format(time).slice(8, 16)).join()
        );
    },
  };
}

Deno.test("an archive's rows become the visits that really happened", needsXz, async () => {
  await using importing = await startImporting();
  const call = (stop, seconds, others) => ({ stop, time: NOON + seconds, ...others });
  const train = { route: "4", start: NOON, vehicle: "04 1200 UTI/WDL" };
  const text = await importing.add(DATE, [
    {
      ...train,
      id: "072000_4..N06R",
      calls: [
        call("250N", 0),
        call("239N", 200, { seen: NOON + 150 }),
        call("235N", 900, { seen: NOON + 150 }),
      ],
    },
    { ...train, id: "072000_4..N", calls: [call("239N", 230), call("235N", 400)] },
    {
      id: "073000_SI.N28R",
      route: "SS",
      start: NOON + 600,
      calls: [
        call("S29N", 600),
        call("S30N", 1500, { seen: NOON + 700 }),
        call("S31N", 1800, { seen: NOON + 700 }),
      ],
    },
  ]);
  assert.match(text, /2 trips, recorded by subwaydata\.nyc.*\nNo timetable is held for 1 day/);
  assert.deepEqual(
    (await importing.visits()).map((one) =>
      [
        one.route_id,
        one.trip_stop_sequence,
        one.stop_id,
        one.actual_arrival_time && one.actual_arrival_time - NOON,
        one.time_source,
        one.is_last_stop,
      ].join()
    ),
    [
      "4,1,250N,0,predicted,false",
      "4,2,239N,230,predicted,false",
      "4,3,235N,400,predicted,true",
      "SI,1,S29N,600,predicted,false",
      "SI,2,S31N,,,true",
    ],
  );
});

Deno.test("two nights' trains in one record are two trips", needsXz, async () => {
  await using importing = await startImporting();
  const [first, second] = [NOON - 12 * 3600, NOON + 12 * 3600];
  const text = await importing.add(DATE, [{
    id: "143900_G..N",
    route: "G",
    start: second - 60,
    calls: [["F27N", first], ["F26N", first + 90], ["F25N", second + 240], ["F24N", second + 330]]
      .map(([stop, time]) => ({ stop, time })),
  }, {
    // A finished trip may linger in the feed for most of a day.
    id: "072000_7..N",
    route: "7",
    start: NOON,
    calls: [{ stop: "702N", time: NOON }, { stop: "701N", time: NOON + 90, seen: second + 3600 }],
  }]);
  assert.match(text, /3 trips/);
  const trips = Map.groupBy(await importing.visits(), (one) => one.trip_id_performed);
  assert.deepEqual(
    Object.fromEntries([...trips].map(([id, visits]) => [id, visits.map((one) => one.stop_id)])),
    {
      "072000_7..N": ["702N", "701N"],
      "143900_G..N": ["F25N", "F24N"],
      "143900_G..N#2": ["F27N", "F26N"],
    },
  );
});

Deno.test("outages are coverage gaps, and a night needs both of its days", needsXz, async () => {
  await using importing = await startImporting();
  const trains = regularTrains(DATE);
  const [before, during] = [trains[48], trains[49]];
  for (const call of during.calls) Object.assign(call, { seen: NOON + 240, missed: NOON + 1200 });
  assert.equal(before.start, NOON);
  before.calls[2].missed = NOON + 1200;
  await importing.add(
    DATE,
    trains.filter(({ start }) => start < NOON + 3 * 3600 || start > NOON + 5 * 3600),
  );
  assert.deepEqual(await importing.heard("L"), [
    "06T06:00,06T12:04",
    "06T12:20,06T14:54",
    "06T17:10,06T23:00",
  ]);
  assert.deepEqual(await importing.heard("G"), []);
  const unknown = (await importing.visits()).filter((one) => one.trip_id_performed === during.id);
  assert.deepEqual(unknown.map((one) => one.actual_arrival_time), [null, null, null]);
  await importing.add("2025-10-07", regularTrains("2025-10-07"));
  assert.equal((await importing.heard("L")).at(-1), "06T17:10,07T23:00");
});

for (const order of ["recorded first", "imported first"]) {
  Deno.test(`nothing counts twice: ${order}, then imported again`, needsXz, async () => {
    await using importing = await startImporting();
    const trains = regularTrains(DATE);
    // The recorder has other ids and times, and files the small hours under the next day.
    const night = { routes: ["L"], from: NOON + 13 * 3600 - 60, to: NOON + 14 * 3600 - 60 };
    const visits = trains.filter(({ start }) => start >= night.from && start < night.to)
      .flatMap(({ id, calls }) =>
        calls.map(({ stop, time }, at) =>
          visit(`live ${id}`, at, stop, time - NOON - 20, {
            route_id: "L",
            service_date: DAY_ONE + 1,
          })
        )
      );
    if (order === "imported first") await importing.add(DATE, trains);
    await importing.store.append("nyc", { timeZone: ZONE, visits, coverage: [night] });
    if (order === "imported first") await importing.store.merge("nyc");
    else await importing.add(DATE, trains);
    const counts =
      async () => [(await importing.visits()).length, (await importing.visits(DAY_ONE + 1)).length];
    assert.deepEqual(await counts(), [3 * 144 - 18, 18]);
    await importing.add(DATE, trains);
    assert.deepEqual(await counts(), [3 * 144 - 18, 18]);
    assert.equal(importing.files("visits", "nyc").length, 2);
  });
}

Deno.test(
  "a trip keeps the times of the timetable in force, and the on-time tools score it",
  needsXz,
  async () => {
    await using importing = await startImporting();
    const noon = Date.parse("2026-09-15T12:00:00-04:00") / 1000;
    const runs = tripsDuring(network, network.linesById.get("1").patterns, { from: noon, to: noon })
      .slice(0, 4);
    const trains = runs.map((run, index) => ({
      id: /\d{6}_.*/.exec(tripIdOf(run))[0],
      route: "1",
      start: run.start,
      calls: run.pattern.platforms.map(({ id }, at) => ({
        stop: id,
        time: run.start + run.timing[2 * at] + (index === 0 ? 900 : 60),
      })),
    }));
    const extra = { ...trains[1], id: "070001_1..S", vehicle: "extra" };
    assert.match(await importing.add("2026-09-15", [...trains, extra]), /80% of trips matched/);
    const last = (await importing.visits(parseDay("2026-09-15")))
      .find((one) => one.is_last_stop && one.trip_id_scheduled === tripIdOf(runs[0]));
    assert.equal(last.actual_arrival_time - last.schedule_arrival_time, 900);

    await using headway = await startHeadway({ DATA_DIR: importing.dataDir });
    const { datasets } = await headway.call("list_datasets");
    const period = { from: "2026-09-15", to: "2026-09-15" };
    assert.deepEqual(
      datasets.filter(({ kind }) => kind === "history").map((one) => [one.id, one.period]),
      [["nyc", period]],
    );
    const summary = await headway.call("route_otp_summary", { dataset: "nyc" });
    assert.deepEqual([summary.valid_trips, summary.late_trips], [4, 1]);
    assert.match(summary.footnotes.join(), /inferred.*subwaydata\.nyc.*not the agency's own/);
    const route = network.linesById.get("1").longName;
    const byName = await headway.call("route_otp_summary", { dataset: "nyc", route });
    assert.deepEqual([byName.route_label, byName.valid_trips], [route, 4]);
  },
);

Deno.test(
  "--last fetches what is lacking, names what is missing, and resumes",
  needsXz,
  async () => {
    const pathOf = (date) => `/subwaydatanyc_${date}_csv.tar.xz`;
    const files = {};
    for (const date of ["2025-10-05", "2025-10-06", "2025-10-07"]) {
      files[`/moved${pathOf(date)}`] = await archiveFile(date, regularTrains(date));
    }
    await using site = await startAgency(files);
    const redirect = (path) =>
      path.startsWith("/moved")
        ? undefined
        : { status: 302, headers: { location: `/moved${path}` } };
    site.fault = (path) => path === `/moved${pathOf(DATE)}` ? "cut" : redirect(path);
    await using importing = await startImporting(site.url);
    const first = await importing.run("nyc", "--last", "4");
    assert.equal(first.ok, false);
    assert.match(
      first.text,
      /Imported 2 days.*2025-10-06 was not imported: the reply was cut short.*Missing from subwaydata\.nyc: 2025-10-08\./s,
    );

    // Quick work shows no progress.
    site.fault = (path) => sleep(300).then(() => redirect(path));
    site.requests.length = 0;
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: [...taskArguments("import"), "nyc", "--last", "4"],
      cwd: ROOT,
      env: {
        ...baseSettings(1),
        KV_PATH: ":memory:",
        DATA_DIR: importing.dataDir,
        NYC_ARCHIVE_URL: site.url,
        FREEZE_TIME: NOW,
      },
    }).output();
    const [said, bar] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    assert.ok(success, bar);
    assert.match(said, /Already held: 2 days\.\nImported 1 day/);
    assert.match(bar, /\[[#.]+\] +\d+% .*2025-10-0[68]/);
    assert.deepEqual(
      site.requests.filter((path) => !path.startsWith("/moved")),
      ["2025-10-08", DATE].map(pathOf),
    );
    assert.deepEqual(await importing.heard("L"), ["05T06:00,07T23:00"]);
  },
);

Deno.test(
  "bad files and arguments are named, and good files beside them are kept",
  needsXz,
  async () => {
    await using importing = await startImporting();
    const folder = await Deno.makeTempDir({ dir: importing.dataDir });
    const good = await archiveFile(DATE, regularTrains(DATE));
    const soon = {
      id: "072000_L..S",
      route: "L",
      start: NOON,
      calls: [{ stop: "L01S", time: "soon" }],
    };
    const files = {
      "good": good,
      "._good": new Uint8Array(9),
      "cut": good.slice(0, -200),
      "other": await xz("not a tar"),
      "words": await archiveFile("2025-10-07", [soon]),
    };
    for (const [name, bytes] of Object.entries(files)) {
      await Deno.writeFile(
        `${folder}/${name}.tar.xz`,
        bytes,
      );
    }
    const { ok, text } = await importing.run("nyc", folder);
    assert.equal(ok, false);
    assert.match(
      text,
      /^Imported 1 day.*\n.*\ncut.tar.xz .*not a whole.*\nother.tar.xz .*does not hold.*\nwords.tar.xz .*cannot be read.*$/,
    );
    assert.deepEqual((await importing.store.days("nyc")).value, [DAY_ONE]);
    for (
      const [args, expected] of [
        [["nyc", `${folder}/absent`], /Cannot read .*absent: No such file/],
        [["nyc", `${ROOT}docs`], /holds none/],
        [["paris", folder], /No city has the code/],
        [["town", "--last", "3"], /no public archive.*RECORD_CITIES=town/],
      ]
    ) assert.match((await importing.run(...args)).text, expected);
  },
);

const everyTwoMinutes = (stops, start, changes = {}) =>
  stops.map((stop, at) => ({ stop, time: start + 120 * at, ...changes[stop] }));
const L_STOPS = ["L01S", "L02S", "L03S", "L05S", "L06S"];

for (
  const [rule, changes, made] of [
    [
      "alone and in order, was made when it left",
      { L03S: { time: NOON + 600, seen: NOON + 235 } },
      "L01S 0,L02S 120,L03S 240,L05S 360,L06S 480",
    ],
    ["with another, was not made", {
      L02S: { time: NOON + 600, seen: NOON + 200 },
      L03S: { time: NOON + 700, seen: NOON + 200 },
    }, "L01S 0,L05S 360,L06S 480"],
    [
      "out of order, was not made",
      { L03S: { time: NOON + 600, seen: NOON + 60 } },
      "L01S 0,L02S 120,L05S 360,L06S 480",
    ],
  ]
) {
  Deno.test(`a stop that left the feed early, ${rule}`, needsXz, async () => {
    await using importing = await startImporting();
    await importing.add(DATE, [{
      id: "072000_L..S",
      route: "L",
      start: NOON,
      calls: everyTwoMinutes(L_STOPS, NOON, changes),
    }]);
    assert.equal(
      (await importing.visits()).map((one) => `${one.stop_id} ${one.actual_arrival_time - NOON}`)
        .join(),
      made,
    );
  });
}

Deno.test(
  "a train that was under way when the day was closed keeps its last predictions",
  needsXz,
  async () => {
    await using importing = await startImporting();
    const closed = NOON + 17 * 3600;
    const ahead = (minutes) => ({ time: closed + 60 * minutes, seen: closed, missed: "" });
    const calls = everyTwoMinutes(L_STOPS, closed - 200, {
      L03S: ahead(1),
      L05S: ahead(10),
      L06S: ahead(20),
    });
    await importing.add(DATE, [{ id: "029600_L..S", route: "L", start: closed - 200, calls }]);
    assert.deepEqual((await importing.visits()).map((one) => one.actual_arrival_time - closed), [
      -200,
      -80,
      60,
      600,
      1200,
    ]);
  },
);

Deno.test(
  "a day whose visits are gone, or that an earlier release imported, is fetched again",
  needsXz,
  async () => {
    const dates = ["2025-10-06", "2025-10-07", "2025-10-08"];
    const files = await Promise.all(
      dates.map(async (
        date,
      ) => [`/subwaydatanyc_${date}_csv.tar.xz`, await archiveFile(date, regularTrains(date))]),
    );
    await using site = await startAgency(Object.fromEntries(files));
    await using importing = await startImporting(site.url);
    const folder = join(importing.dataDir, "history/v1/nyc");
    await importing.run("nyc", "--last", "3");
    const whole = await importing.heard("L");

    await Deno.remove(join(folder, "visits", importing.files("visits", "nyc")[1]));
    assert.deepEqual(await importing.heard("L"), ["06T06:00,06T23:00", "08T06:00,08T23:00"]);
    site.requests.length = 0;
    await importing.run("nyc", "--last", "3");
    assert.deepEqual([site.requests, await importing.heard("L")], [[files[1][0]], whole]);

    for (const name of importing.files("coverage", "nyc")) {
      const file = JSON.parse(await Deno.readTextFile(join(folder, "coverage", name)));
      await Deno.remove(join(folder, "coverage", name));
      const spans = file.spans.map(({ visitsStamp: _, ...span }) => span);
      await Deno.writeTextFile(
        join(folder, "coverage", name.replace(/-\w{8}\./, "-00000000.")),
        JSON.stringify({ ...file, spans }),
      );
    }
    assert.deepEqual(await importing.heard("L"), whole, "what it stored still opens");
    assert.match((await importing.run("nyc", "--last", "3")).text, /^Imported 3 days/);
    assert.match((await importing.run("nyc", "--last", "3")).text, /^Already held: 3 days/);
  },
);
