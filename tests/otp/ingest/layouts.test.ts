import assert from "node:assert/strict";
import { otpTools } from "../../../mcp/tools/otp.ts";
import {
  assertWarns,
  counts,
  file,
  HEADER,
  SAMPLE,
  SAMPLE_ROWS,
  toolsFor,
  toolsForRows,
  toolsOn,
  trip,
} from "../support.ts";

Deno.test("departure plus runtime needs no profile", async () => {
  const tools = toolsFor([
    "trip_id;route;vehicle_series;scheduled_departure;scheduled_runtime_min;actual_arrival;tz_offset",
    "A;4;X;2026-09-07 23:40;30,5;2026-09-08 00:25;5,5",
    "B;4;X;2026-09-07 10:00;50 min;2026-09-07 11:00;+05:30",
    "C;4;X;2026-09-07 12:00;soon;2026-09-07 13:00;+05:30",
    "D;4;X;2026-09-07 14:00;0:50;2026-09-07 13:00;+05:30",
    "E;4;X;2026-09-07 16:00;50;2026-09-07T17:00Z;+05:30",
  ].join("\n"));
  const { trips: [late], rule } = await tools.late();
  assert.deepEqual(
    [late.service_date, late.scheduled_arrival, late.arrival_delay_min, late.departure_delay_min],
    ["2026-09-07", "2026-09-08T00:10:30+05:30", 14.5, null],
  );
  assert.match(rule.text, /scheduled_departure plus scheduled_runtime_min/);
  assert.deepEqual((await tools.quality()).quarantined.map((row) => row.reasons[0]), [
    "impossible_time",
    "arrival_before_departure",
    "mixed_offsets",
  ]);
});

Deno.test("TIDES needs no profile; ids may recur by day, and depot moves are not scored", async () => {
  const summary = await toolsFor([
    "service_date,trip_id_performed,vehicle_id,schedule_trip_start,schedule_trip_end," +
    "actual_trip_start,actual_trip_end,trip_type,schedule_relationship",
    "2026-09-07,1,V,08:00,09:00,08:00,09:20,In service,Scheduled",
    "2026-09-08,1,V,08:00,09:00,08:00,09:20,,Scheduled",
    "2026-09-08,2,V,10:00,11:00,NA,NaN,In service,Canceled",
    "2026-09-08,3,V,NA,NA,12:00,13:00,In service,Added",
    "2026-09-08,4,V,14:00,15:00,14:00,16:00,Deadhead,Scheduled",
  ].join("\n")).summary();
  assert.deepEqual([...counts(summary), summary.cancelled_trips, summary.duplicate_trips], [
    4,
    2,
    2,
    1,
    0,
  ]);
  assertWarns(summary, /1 row out of service/);
});

Deno.test("a file of departures is measured on them, and says so", async () => {
  const text = "route,scheduled_departure,actual_departure\n7,2026-09-07 08:00,2026-09-07 08:11";
  const { trips: [late], rule } = await toolsFor(text).late();
  assert.deepEqual(
    [rule.measured_on, late.trip_id, late.departure_delay_min, late.arrival_delay_min],
    ["departure", "line 2", 11, null],
  );
  const misspelt = toolsFor(
    `${HEADER.replace("actual_arrival", "actual_arival")}\n${trip("a", 0)}`,
  );
  assertWarns(await misspelt.summary(), /no actual_arrival column/);
});

Deno.test("a faulty profile is explained", async () => {
  const refusal = (profile) => toolsForRows([trip("a", 0)], profile).refusal();
  assert.match(await refusal({ timezone: "Mars/Olympus" }), /timezone: must be a zone/);
  assert.match(await refusal({ zone: "UTC" }), /"zone".*settings are name, timezone/);
  assert.match(
    await refusal({ columns: { route_id: "Line" } }),
    /names "Line".*Headers found: trip_id/,
  );
  const withPath = (profilePath) => toolsOn(undefined, undefined, { profilePath }).refusal();
  assert.match(await withPath(file("{", "p.json")), /OTP_PROFILE is not JSON/);
  assert.match(await withPath("absent.json"), /OTP_PROFILE cannot be read: there is no such file/);
});

Deno.test("a value may be spread over several columns", async () => {
  const text = "co,no,y,m,d,h,min,ay,am,ad,ah,amin,off,lost\n" +
    "ZZ,7,2026.0,9.0,7.0,23.0,5.0,2026,9,8,0,0,0,0\nZZ,8,2026,9,7,9,0,,,,,,0,TRUE";
  const columns = {
    route_id: "co",
    trip_id: ["co", "no"],
    scheduled_arrival: ["y", "m", "d", "h", "min"],
    actual_arrival: ["ay", "am", "ad", "ah", "amin"],
    cancelled: ["off", "lost"],
  };
  const tools = toolsFor(text, { columns });
  const [late] = (await tools.late()).trips;
  assert.deepEqual([late.trip_id, late.arrival_delay_min], ["ZZ-7", 55]);
  assert.equal((await tools.summary()).cancelled_trips, 1);
});

Deno.test("a date column that two times share does not pin both to one day", async () => {
  const columns = {
    route_id: "r",
    scheduled_arrival: ["date", "due"],
    actual_arrival: ["date", "in"],
  };
  const summary = await toolsFor("r,date,due,in\n1,2026-09-07,23:45,00:15", { columns }).summary();
  assert.deepEqual([summary.max_delay_min, summary.period.to], [30, "2026-09-07"]);
});

const STOP_COLUMNS = {
  route_id: "line",
  trip_id: "run",
  scheduled_arrival: "due_in",
  actual_arrival: "in",
  scheduled_departure: "due_out",
  actual_departure: "out",
};

Deno.test("stop visits become trips, in any row order, whatever is blank between their ends", async () => {
  const text = [
    "date,line,run,seq,due_in,in,due_out,out",
    "2026-09-07,1,A,10,08:30,08:45,,",
    "2026-09-08,1,A,1,,,08:00,08:00",
    "2026-09-07,1,A,2,08:10,,08:11,",
    "2026-09-07,1,A,1,,,08:00,08:02",
    "2026-09-08,1,A,10,08:30,,,",
  ].join("\n");
  const tools = toolsFor(text, {
    columns: { ...STOP_COLUMNS, service_date: "date", stop_sequence: "seq" },
  });
  assert.deepEqual(counts(await tools.summary()), [2, 1, 1]);
  const [late] = (await tools.late()).trips;
  assert.deepEqual([late.departure_delay_min, late.arrival_delay_min, late.source.line], [
    2,
    15,
    2,
  ]);
});

Deno.test("stop visits without a service date stay one trip across midnight", async () => {
  const text = [
    "line,run,stop,due_in,in,due_out,out",
    ...[7, 8].flatMap((day) => [
      `1,A,Depot,,,2026-09-0${day} 23:40,2026-09-0${day} 23:40`,
      `1,A,Pier,2026-09-0${day + 1} 00:20,2026-09-0${day + 1} 00:31,,`,
    ]),
  ].join("\n");
  const summary = await toolsFor(text, { columns: { ...STOP_COLUMNS, stop: "stop" } }).summary();
  assert.deepEqual([counts(summary), summary.period], [[2, 2, 2], {
    from: "2026-09-07",
    to: "2026-09-08",
  }]);
});

Deno.test("an export with no dates is scored, and no date is made up", async () => {
  const tools = toolsFor("route,scheduled_arrival,actual_arrival\n1,30000,30700", {
    clock: "seconds",
  });
  const { trips: [late], period } = await tools.late();
  assert.deepEqual([late.service_date, late.actual_arrival, period.from], [null, "08:31:40", null]);
  assert.deepEqual((await tools.rank({ min_trips: 1 })).routes[0].days, 0);
  assert.match(await tools.refusal({ from: "2026-09-07" }), /has no dates/);
  const unset = await toolsFor("route,scheduled_arrival,actual_arrival\n1,759,810").summary();
  assertWarns(unset, /No trip .* is valid.*"759".*clock/);
});

Deno.test("only a whole repeat is a duplicate; look-alikes are counted and reported", async () => {
  const rows = [["a", 0, 30], ["a", 0, 30], ["b", 0, 30], ["b", 0, 30], ["a", 0, 31], ["c", 60, 30]]
    .map(([id, delay, seats]) => `${trip(id, delay)},${seats}`);
  const report = await toolsFor([`${HEADER},seats`, ...rows].join("\n")).quality();
  assert.deepEqual([report.total_trips, report.valid_trips, report.duplicate_trips], [6, 4, 2]);
  assert.deepEqual(report.suspected_duplicates, [{ trip_ids: ["a", "b"] }]);
  assertWarns(report, /1 row with the id and date of an earlier row.*line 6/);
});

Deno.test("a vehicle on two trips at once is reported, but not one that turns straight round", async () => {
  const report = await toolsForRows([
    trip("a", 0, { hour: 8 }),
    trip("b", 1, { hour: 9 }),
    trip("c", 0, { hour: 10 }),
    trip("d", 0, { hour: 10, vehicle: "W" }),
  ]).quality();
  assert.deepEqual([report.overlapping_trips, report.valid_trips], [2, 4]);
});

Deno.test("the manual's worked example gives what the manual says", async () => {
  const manual = Deno.readTextFileSync(
    new URL("../../../docs/on-time-reference.md", import.meta.url),
  );
  const block = (language) => manual.split(`\`\`\`${language}\n`)[1].split("```")[0];
  const { trips } = await toolsFor(block("csv"), JSON.parse(block("json"))).late();
  assert.deepEqual(trips.map((each) => [each.departure_delay_min, each.arrival_delay_min]), [[
    3,
    14,
  ]]);
});

const STOPS = { route_id: "route", trip_id: "trip", stop: "stop" };

Deno.test("with one time per stop, a trip leaves at its first and arrives at its last", async () => {
  const tools = toolsFor(
    "route,trip,stop,due,seen\n1,A,Depot,08:00,08:01\n1,A,Mill,08:10,08:15\n1,A,Quay,08:30,08:50",
    {
      columns: {
        ...STOPS,
        scheduled_departure: "due",
        actual_departure: "seen",
        scheduled_arrival: "due",
        actual_arrival: "seen",
      },
    },
  );
  const [late] = (await tools.late()).trips;
  assert.deepEqual([late.departure_delay_min, late.arrival_delay_min], [1, 20]);
});

Deno.test("without a service date, a stop that has no time is no trip of its own", async () => {
  const rows = ["15", "16"].flatMap((day) =>
    [
      "1,A,Depot,1,,,DAY 08:00,DAY 08:11",
      "1,A,Mill,2,DAY 08:10,DAY 08:15,DAY 08:11,DAY 08:16",
      "1,A,Quay,3,DAY 08:30,DAY 08:50,,",
    ].map((row) => row.replaceAll("DAY", `2026-06-${day}`))
  );
  const content = ["route,trip,stop,order,due in,in,due out,out", ...rows].join("\n");
  for (const order of [{}, { stop_sequence: "order" }]) {
    for (
      const times of [
        { scheduled_arrival: "due in", actual_arrival: "in" },
        { scheduled_departure: "due out", actual_departure: "out" },
      ]
    ) {
      const tools = toolsFor(content, { columns: { ...STOPS, ...order, ...times } });
      assert.deepEqual(counts(await tools.summary()), [2, 2, 2]);
    }
  }
});

Deno.test("a shared date column beside a service date does not pin the actual time", async () => {
  const tools = toolsFor("service,route,date,due,seen\n2026-06-15,1,2026-06-15,23:45,00:15", {
    columns: {
      route_id: "route",
      service_date: "service",
      scheduled_arrival: ["date", "due"],
      actual_arrival: ["date", "seen"],
    },
  });
  assert.equal((await tools.summary()).max_delay_min, 30);
});

Deno.test("the operator's profile does not show through the sample", async () => {
  const vehicle = SAMPLE_ROWS[1][SAMPLE_ROWS[0].indexOf("vehicle_plate")];
  const profile = { watch: [{ vehicle, question: "Is the driver under review?" }] };
  assert.match(JSON.stringify(await toolsOn(file(SAMPLE), profile).quality()), /under review/);
  const datasets = toolsOn(undefined, profile).datasets.limitedTo({
    operatorsExports: false,
    anyFile: false,
  });
  const { value } = await otpTools.find(({ name }) => name === "data_quality_report").run({}, {
    datasets,
  }, {});
  assert.ok(value.dataset.is_sample);
  assert.doesNotMatch(JSON.stringify(value), /under review/);
});
