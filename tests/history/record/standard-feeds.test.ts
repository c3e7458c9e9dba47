import assert from "node:assert/strict";
import { gtfsZip, MIDNIGHT, tripTables } from "../../support/agency/gtfs.ts";
import { realtimeFeed } from "../../support/agency/realtime.ts";
import { RIVERTON, rivertonTables } from "../../support/agency/riverton.ts";
import { recordingBench } from "../../support/recorder.ts";

const START = 9 * 3600;
const calling = (id, stops) => ({
  id,
  route: "1",
  direction: 0,
  calls: stops.map((stop, index) => ({ stop, seconds: START + index * 180 })),
});
const TIMETABLE = gtfsZip({
  ...rivertonTables(),
  ...tripTables([
    calling("plain", ["NGT", "MLN", "TH1", "HAR"]),
    calling("loop", ["NGT", "MLN", "TH1", "MLN", "NGT"]),
    calling("often", ["NGT", "MLN", "TH1"]),
  ]),
  frequencies: [
    {
      trip_id: "often",
      start_time: "09:00:00",
      end_time: "09:10:00",
      headway_secs: 300,
      exact_times: 1,
    },
  ],
});

/** Imports 15 minutes from 08:59. `updatesAt` is given seconds after 09:00, as are the results. */
async function record(updatesAt) {
  await using bench = await recordingBench({ files: { [RIVERTON.timetable]: TIMETABLE } });
  await bench.replay(Array.from({ length: 40 }, (_, index) => {
    const seconds = 30 * index - 60;
    const entities = updatesAt(seconds).map((one) =>
      one.currentStatus ? { vehicle: one } : { tripUpdate: one }
    );
    return [`${index}.pb`, realtimeFeed(entities, MIDNIGHT + START + seconds)];
  }));
  const since = (time) => time === null ? "?" : time - MIDNIGHT - START;
  return (await bench.read()).visits.map((visit) =>
    [
      visit.trip_id_performed,
      visit.stop_id,
      visit.schedule_relationship,
      since(visit.schedule_arrival_time),
      since(visit.actual_arrival_time),
    ].join(" ")
  );
}

const at = (seconds) => ({ time: MIDNIGHT + START + seconds });
const timed = (stops, late) =>
  stops.map((stopId, index) => ({ stopId, stopSequence: index + 1, due: index * 180 + late }));
const ahead = (stops, now) =>
  stops.filter(({ due }) => due >= now).map((stop) => ({ ...stop, arrival: at(stop.due) }));
const unlessEnded = (trip, stopTimeUpdate) =>
  stopTimeUpdate.length ? [{ trip, stopTimeUpdate }] : [];
const LINE = ["NGT", "MLN", "TH1", "HAR"];
const FORTY_LATE = LINE.map((stop, index) =>
  `plain ${stop} Scheduled ${index * 180} ${index * 180 + 40}`
);

Deno.test("a feed that gives only a delay, or only the next stop, gives every visit", async () => {
  assert.deepEqual(await record(() => [{ trip: { tripId: "plain" }, delay: 40 }]), FORTY_LATE);
  const nextOnly = (now) =>
    unlessEnded({ tripId: "plain" }, ahead(timed(LINE, 40), now).slice(0, 1));
  assert.deepEqual(await record(nextOnly), FORTY_LATE);
});

Deno.test("a later delay does not move the stops that are passed", async () => {
  const said = await record((now) => [{ trip: { tripId: "plain" }, delay: now < 420 ? 40 : 400 }]);
  assert.deepEqual(said.slice(0, 2), FORTY_LATE.slice(0, 2));
  assert.equal(said[3], "plain HAR Scheduled 540 940");
});

Deno.test("a feed that keeps passed stops listed gives each once", async () => {
  const stopTimeUpdate = ahead(timed(LINE, 40), -Infinity);
  assert.deepEqual(await record(() => [{ trip: { tripId: "plain" }, stopTimeUpdate }]), FORTY_LATE);
});

Deno.test("a skipped stop and a cancelled trip are Skipped, with no time", async () => {
  const skipping = (now) =>
    ahead(timed(LINE, 40), now).map((stop) =>
      stop.stopId === "TH1" ? { stopId: "TH1", scheduleRelationship: 1 } : stop
    );
  assert.deepEqual(
    await record((now) => unlessEnded({ tripId: "plain" }, skipping(now))),
    FORTY_LATE.with(2, "plain TH1 Skipped 360 ?"),
  );
  assert.deepEqual(
    await record(() => [{ trip: { tripId: "plain", scheduleRelationship: 3 } }]),
    LINE.map((stop, index) => `plain ${stop} Skipped ${index * 180} ?`),
  );
});

Deno.test("a loop calls twice at a stop, whether or not the timetable has it", async () => {
  const stops = ["NGT", "MLN", "TH1", "MLN", "NGT"];
  const run = (trip) => record((now) => unlessEnded(trip, ahead(timed(stops, 40), now)));
  assert.deepEqual(
    await run({ tripId: "loop" }),
    stops.map((stop, index) => `loop ${stop} Scheduled ${index * 180} ${index * 180 + 40}`),
  );
  assert.deepEqual(
    await run({ tripId: "extra", routeId: "1", scheduleRelationship: 1 }),
    stops.map((stop, index) => `extra ${stop} Added ? ${index * 180 + 40}`),
  );
});

Deno.test("runs of a frequency share an id, and are separate trips", async () => {
  const said = await record((now) =>
    [["09:00:00", 40], ["09:05:00", 340]].flatMap(([startTime, late]) =>
      unlessEnded({ tripId: "often", startTime }, ahead(timed(LINE.slice(0, 3), late), now))
    )
  );
  assert.deepEqual(said.filter((line) => line.includes("MLN")), [
    "often@32400 MLN Scheduled 180 220",
    "often@32700 MLN Scheduled 480 520",
  ]);
});

Deno.test("a trip that only its times tie to the timetable is not scored against it", async () => {
  const trip = { tripId: "other", routeId: "1" };
  assert.deepEqual(
    await record((now) => unlessEnded(trip, ahead(timed(LINE, 40), now))),
    LINE.map((stop, index) => `other ${stop} Scheduled ? ${index * 180 + 40}`),
  );
});

Deno.test("a position by sequence alone marks the stops behind it, whose real times are taken", async () => {
  const trip = { tripId: "plain" };
  const said = await record((now) => {
    const next = timed(LINE, 40).find(({ due }) => due > now);
    const stopTimeUpdate = timed(LINE, 40)
      .map((stop) => ({ ...stop, arrival: at(stop.due > now ? stop.due + 25 : stop.due) }));
    const vehicle = { trip, currentStopSequence: next?.stopSequence, currentStatus: 2 };
    return next ? [{ trip, stopTimeUpdate }, vehicle] : [];
  });
  assert.deepEqual(said.slice(0, 3), FORTY_LATE.slice(0, 3));
});
