import assert from "node:assert/strict";
import { NOW_SECONDS } from "../../../support/agency/gtfs.ts";
import { mtaOutage, mtaPath, mtaTripFeeds, punctualTrains } from "../../../support/agency/mta.ts";
import { realtimeFeed, tripUpdate } from "../../../support/agency/realtime.ts";
import { WMATA, wmataOutage, wmataTrains } from "../../../support/agency/wmata.ts";
import { startWithAgency } from "../../../support/pretend-agency.ts";

const plan = (headway, from, to, args) =>
  headway.call("plan_trip", { city: "nyc", from, to, ...args });
const noPlan = (headway, from, to, args) =>
  headway.refusal("plan_trip", { city: "nyc", from, to, ...args });
const ridesOf = ({ itineraries }) =>
  itineraries.flatMap(({ legs }) => legs).filter(({ mode }) => mode === "ride");
const DC = { city: "dc" };

Deno.test("a suspended line is not offered now, but is tomorrow", async () => {
  await using headway = await startWithAgency({
    files: mtaTripFeeds(punctualTrains().filter(({ line }) => line !== "Q" && line !== "G")),
  });
  const [from, to] = ["Times Square", "Sheepshead Bay"];
  assert.ok(ridesOf(await plan(headway, from, to)).every(({ line }) => line !== "Q"));
  assert.ok(
    ridesOf(await plan(headway, from, to, { departAt: "2026-09-16T08:30" })).some(({ line }) =>
      line === "Q"
    ),
  );
  assert.match(
    await noPlan(headway, "Greenpoint Av", to),
    /The G should be running, but the live feed has no such trains/,
  );
});

Deno.test("a late train's own times are ridden, and its stall is passed on", async () => {
  const train = { line: "L", stops: { L08N: 400, L06N: 650, L01N: 1000 }, standing: 200 };
  await using headway = await startWithAgency({ files: mtaTripFeeds([train]) });
  const answer = await plan(headway, "L08", "L06");
  assert.deepEqual(ridesOf(answer).slice(0, 1), [{
    chancePct: null,
    tripRef: ridesOf(answer)[0].tripRef,
    mode: "ride",
    line: "L",
    headsign: "8 Av",
    from: { id: "L08", name: "Bedford Av", coordinates: { lat: 40.717304, lon: -73.956872 } },
    to: { id: "L06", name: "1 Av", coordinates: { lat: 40.730953, lon: -73.981628 } },
    departure: "2026-09-15T08:36:40-04:00",
    arrival: "2026-09-15T08:40:50-04:00",
    minutes: 5,
    stops: 1,
    tracked: true,
    vehicle: "subway",
    agency: "subway",
    agencyName: "the MTA",
    delayMinutes: null,
    ifMissed: null,
    scheduledDeparture: null,
    trainNumber: null,
    track: "1",
    distanceMeters: null,
    outside: false,
    entrance: null,
    estimated: false,
    path: "crowFlukbMitAvyC",
    streets: [],
    staysAboard: false,
    tight: false,
  }]);
  assert.match(answer.warnings.join(), /L train has not moved for 3 minutes/);
});

Deno.test("on the timetable", async (t) => {
  await using headway = await startWithAgency();
  await t.step("later itineraries trade time for fewer changes", async () => {
    const answer = await plan(headway, "101", "South Ferry", { departAt: "2026-09-16T08:00" });
    const itineraries = answer.itineraries.filter(({ reason }) => reason !== "next_departure");
    assert.ok(itineraries.length > 1 && itineraries.at(-1).transfers === 0);
    itineraries.slice(1).forEach((one, at) =>
      assert.ok(one.arrival > itineraries[at].arrival && one.transfers < itineraries[at].transfers)
    );
  });
  await t.step("a holiday runs its own service", async () => {
    const linesOn = async (date) =>
      ridesOf(await plan(headway, "Brighton Beach", "D17", { departAt: `${date}T08:00` })).map((
        { line },
      ) => line);
    assert.deepEqual([
      (await linesOn("2026-09-07")).includes("B"),
      (await linesOn("2026-09-21")).includes("B"),
    ], [false, true]);
  });
  await t.step("a trip crosses midnight in both directions of search", async () => {
    const [late] =
      (await plan(headway, "Shady Grove", "Glenmont", { ...DC, departAt: "2026-09-16T23:50" }))
        .itineraries;
    assert.deepEqual([late.departure, late.arrival], [
      "2026-09-16T23:54:00-04:00",
      "2026-09-17T00:12:00-04:00",
    ]);
    assert.deepEqual(
      (await plan(headway, "Shady Grove", "Glenmont", { ...DC, arriveBy: "2026-09-17T04:15:00Z" }))
        .itineraries[0],
      late,
    );
  });
  await t.step("in the night, the answer is the morning's first train, and says so", async () => {
    const { itineraries, warnings } = await plan(headway, "Shady Grove", "Glenmont", {
      ...DC,
      departAt: "2026-09-17T01:00",
    });
    assert.equal(itineraries[0].departure, "2026-09-17T05:00:00-04:00");
    assert.match(warnings.join(), /next departure is at 2026-09-17T05:00/);
  });
  await t.step("planned work is attached only to trips that it overlaps", async () => {
    const on = (departAt) => plan(headway, "Astor Pl", "33 St on the 6", { departAt });
    const [weekend, weekday] = [await on("2026-09-19T12:00"), await on("2026-09-17T12:00")];
    assert.deepEqual([weekend, weekday].map(({ itineraries }) => itineraries[0].incidents.length), [
      1,
      0,
    ]);
    assert.match(weekend.warnings.join(), /closed by this notice: "Uptown 6 skips Astor Pl"/);
  });
  await t.step("an airport is reached by its bus", async () => {
    const { to, vehicle, estimated } = (await plan(headway, "127", "LaGuardia")).itineraries[0].legs
      .at(-1);
    assert.deepEqual([to.name.slice(0, -2), vehicle, estimated], [
      "LaGuardia Terminal",
      "bus",
      true,
    ]);
  });
  await t.step("stations across the street are a walk", async () => {
    const { itineraries: [{ legs, durationMinutes }] } = await plan(
      headway,
      "Farragut North",
      "Farragut West",
      DC,
    );
    assert.deepEqual([legs.map(({ mode }) => mode), durationMinutes], [["walk"], 5]);
  });
  await t.step("when there is no trip, the reason is given", async () => {
    for (
      const [from, to, args, reason] of [
        ["St George", "Times Square", {}, /No line or transfer/],
        [
          "Pelham Bay Park",
          "Far Rockaway",
          { maxTransfers: 0 },
          /With maxTransfers \d, the next leaves at/,
        ],
        [
          "Times Square",
          "Coney Island",
          { arriveBy: "2026-09-15T08:40" },
          /The next leaves at .* and arrives at/,
        ],
        ["127", "R16", {}, /the same station/],
        ["127", "L08", { departAt: "2026-02-30T08:00" }, /Cannot read departAt '2026-02-30T08:00'/],
        ["127", "L08", { departAt: "2062-09-15T08:00" }, /Check the year/],
        ["127", "L08", { departAt: "2026-09-16T08:00", arriveBy: "2026-09-16T09:00" }, /not both/],
      ]
    ) assert.match(await noPlan(headway, from, to, args), reason);
  });
});

Deno.test("Washington rides its live feed, or warns when that is for another timetable", async () => {
  await using headway = await startWithAgency({
    files: wmataTrains(({ route }) => route !== "BLUE"),
  });
  assert.ok(
    ridesOf(await plan(headway, "Rosslyn", "Stadium-Armory", DC)).every((
      { line, tracked },
      index,
    ) => line === "OR" && (tracked || index > 0)),
  );
  const old = tripUpdate({
    id: "1_2",
    route: "BLUE",
    calls: [{ stop: "3969", time: NOW_SECONDS }],
  });
  headway.agency.files[WMATA.tripUpdates] = realtimeFeed([old]);
  headway.skip(21);
  const { warnings, itineraries } = await plan(headway, "Rosslyn", "National Airport", DC);
  assert.match(warnings.join(), /do not match the timetable's/);
  assert.deepEqual(itineraries[0].elevatorOutages.map(({ unitName }) => unitName), ["C05E03"]);
});

Deno.test("step-free in New York", async (t) => {
  await using headway = await startWithAgency();
  const stepFree = { stepFree: true };
  await t.step("uses only the step-free records of a complex", async () => {
    const rides = ridesOf(await plan(headway, "Brooklyn Bridge", "Union Square", stepFree));
    assert.ok(
      rides.length > 1 && rides.every(({ from, to }) => from.id !== "635" && to.id !== "635"),
    );
  });
  await t.step("an end without access names the nearest that has it", async () => {
    assert.match(
      await noPlan(headway, "Astor Pl", "127", stepFree),
      /Astor Pl is not step-free. The nearest .* 14 St-Union Sq/,
    );
  });
  await t.step("a platform that is step-free one way is used that way only", async () => {
    const [first] = ridesOf(await plan(headway, "633", "Grand Central", stepFree));
    assert.equal(first.headsign, "Brooklyn Bridge-City Hall");
  });
  await t.step("an elevator that is out cuts off its own side", async () => {
    assert.equal((await plan(headway, "123", "127", stepFree)).itineraries[0].transfers, 0);
    assert.equal((await plan(headway, "123", "120", stepFree)).itineraries[0].transfers, 1);
  });
  await t.step("a planned outage counts at its own time", async () => {
    assert.match(
      await noPlan(headway, "137", "127", { ...stepFree, departAt: "2026-09-19T23:00" }),
      /no step-free way in.*EL903/,
    );
    assert.equal(
      (await plan(headway, "137", "127", { ...stepFree, departAt: "2026-09-18T23:00" }))
        .itineraries[0].legs.length,
      1,
    );
  });
});

Deno.test("step-free is refused without the access data or the outages", async () => {
  for (
    const path of [
      "/mta/Stations.csv",
      mtaPath("nyct_ene.json"),
      mtaPath("nyct_ene_equipments.json"),
    ]
  ) {
    await using headway = await startWithAgency({ files: { [path]: "<html>" } });
    assert.match(
      await noPlan(headway, "127", "631", { stepFree: true }),
      /cannot be planned without guessing/,
    );
  }
});

Deno.test("an outage that cannot be placed is passed on to a step-free rider", async () => {
  await using headway = await startWithAgency({
    files: {
      [mtaPath("nyct_ene.json")]: JSON.stringify([mtaOutage("EL999", "Times Sq", "Street")]),
    },
  });
  assert.match(
    (await plan(headway, "127", "631", { stepFree: true })).warnings.join(),
    /EL999 \(Times Sq\)/,
  );
});

Deno.test("in Washington, a doubtful elevator is avoided for a change and flagged at an end", async () => {
  const ElevatorIncidents = [
    wmataOutage("C05E03", "ELEVATOR", "Street to platform"),
    wmataOutage("K08X03", "ELEVATOR", "Garage"),
  ];
  await using headway = await startWithAgency({
    files: { [WMATA.elevators]: JSON.stringify({ ElevatorIncidents }) },
  });
  const around = await plan(headway, "Vienna", "Pentagon", { ...DC, stepFree: true });
  assert.ok(ridesOf(around).every(({ to }) => to.id !== "C05"));
  assert.deepEqual(around.warnings, []);
  assert.match(
    (await plan(headway, "Rosslyn", "Pentagon", { ...DC, stepFree: true })).warnings.join(),
    /elevator is out at Rosslyn.*Court House/,
  );
});

Deno.test("a walk at an end takes the place of riding away and back", async () => {
  await using headway = await startWithAgency();
  const modes = async (...args) =>
    (await plan(headway, ...args)).itineraries[0].legs.map(({ mode, line }) => line ?? mode);
  assert.deepEqual(await modes("L26", "257", { departAt: "2026-09-16T12:00" }), ["walk", "3"]);
  assert.deepEqual(await modes("257", "L26", { arriveBy: "2026-09-16T12:00" }), ["3", "walk"]);
  assert.deepEqual(await modes("Dupont Circle", "Farragut West", { ...DC, maxTransfers: 0 }), [
    "RD",
    "walk",
  ]);
});

Deno.test("a plan names a line that it had to leave out, if that would have been ridden", async () => {
  await using headway = await startWithAgency({
    files: { [mtaPath("gtfs-ace")]: realtimeFeed([]) },
  });
  assert.match((await plan(headway, "A15", "A38")).warnings.join(), /The A should be running/);
  assert.deepEqual((await plan(headway, "L08", "L06")).warnings, []);
});

Deno.test("a station that the feed's trains no longer reach gets no timetable train either", async () => {
  const trains = punctualTrains();
  for (const { stops } of trains) {
    for (const id of Object.keys(stops)) if (/^L0[1-6]/.test(id)) delete stops[id];
  }
  await using headway = await startWithAgency({ files: mtaTripFeeds(trains) });
  assert.match(await noPlan(headway, "L06", "L08"), /missing from the live feed/);
});

Deno.test("an elevator that leads on to the other side, or starts work mid-trip, counts", async () => {
  const outages = [
    mtaOutage(
      "EL901",
      "72 St",
      "Street to uptown platform and footbridge for Brooklyn-bound trains",
    ),
    mtaOutage("EL903", "Chambers St", "Street", {
      isupcomingoutage: "Y",
      outagedate: "09/15/2026 08:35:00 AM",
    }),
  ];
  await using headway = await startWithAgency({
    files: { [mtaPath("nyct_ene.json")]: JSON.stringify(outages) },
  });
  assert.match(
    await noPlan(headway, "123", "127", { stepFree: true }),
    /72 St has no step-free way in.*EL901/,
  );
  assert.match(
    await noPlan(headway, "120", "137", { stepFree: true }),
    /Chambers St has no step-free way in.*EL903/,
  );
  assert.ok(await plan(headway, "120", "137", { stepFree: true, departAt: "2026-09-15T07:00" }));
});
