import assert from "node:assert/strict";
import { DAILY } from "../../support/agency/gtfs.ts";
import { startTown, trip } from "../../support/agency/town.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const MORNING = trip("morning", "7", "Quay@08:35 Fair@08:45");
const STAND_IN = /stands in/;
const every = (trip_id, minutes, start_time, end_time) => (
  { trip_id, start_time, end_time, headway_secs: minutes * 60, exact_times: 1 }
);
const withOffsets = ({ predictions }) =>
  predictions.map(({ arrivalTime }) => arrivalTime.slice(11, 16) + arrivalTime.slice(19, 22));

Deno.test("a holiday has no buses, even as the calendar's last day; past that, a day stands in", async () => {
  await using town = await startTown({
    trips: [MORNING],
    calendar_dates: [20261126, 20261231].map((date) => ({
      service_id: "daily",
      date,
      exception_type: 2,
    })),
  });
  for (const date of ["2026-11-26", "2026-12-31"]) {
    const { predictions, warnings } = await town.board("Quay", { at: `${date}T08:00` });
    assert.deepEqual(predictions, []);
    assert.doesNotMatch(warnings.join(), STAND_IN);
  }
  const { predictions, warnings } = await town.board("Quay", { at: "2027-01-07T08:00" });
  assert.equal(predictions.length, 1);
  assert.match(warnings.join(), /2026-12-24, an ordinary day of the same weekday, stands in/);
});

Deno.test("a thin season at the calendar's end is not filled with the summer's buses", async () => {
  const weekdaysOff = { monday: 0, tuesday: 0, wednesday: 0, thursday: 0, friday: 0 };
  for (const days of [{}, weekdaysOff]) {
    await using town = await startTown({
      trips: [MORNING, trip("winter", "7", "Quay@09:10 Fair@09:20", { service_id: "winter" })],
      frequencies: [every("morning", 30, "08:00:00", "18:00:00")],
      calendar: [
        { ...DAILY, end_date: 20260930 },
        { ...DAILY, ...days, service_id: "winter", start_date: 20261001 },
      ],
    });
    const board = await town.board("Quay", { at: "2026-11-14T08:00" });
    assert.deepEqual(withOffsets(board), ["09:10-05"]);
    assert.doesNotMatch(board.warnings.join(), STAND_IN);
  }
});

Deno.test("a line that runs all night keeps its pace through both changes of the clocks", async () => {
  // The day's trips may turn over at midnight, or some time after it.
  for (const [first, end] of [["00:10:00", "24:00:00"], ["00:40:00", "24:30:00"]]) {
    await using town = await startTown({
      trips: [MORNING],
      frequencies: [every("morning", 30, first, end)],
    });
    const autumn = await town.board("Quay", { at: "2026-10-31T23:45" });
    assert.deepEqual(withOffsets(autumn), ["00:10-04", "00:40-04", "01:10-04", "01:40-04"]);
    assert.match(autumn.warnings.join(), /clocks change/);
    assert.deepEqual(await town.rides("Quay", "Fair", { departAt: "2026-11-01T00:15" }), [
      "7 00:40-00:50",
    ]);
    const spring = await town.board("Quay", { at: "2026-03-07T22:45" });
    assert.deepEqual(withOffsets(spring), ["23:10-05", "23:40-05", "00:10-05", "00:40-05"]);
    const ordinary = await town.board("Quay", { at: "2026-11-01T23:45" });
    assert.doesNotMatch(ordinary.warnings.join(), /clocks change/);
  }
});

Deno.test("a lone night bus runs once when the clocks change, counted from noon as GTFS says", async () => {
  await using town = await startTown({
    trips: [MORNING, trip("owl", "7", "Quay@00:30 Fair@00:40")],
  });
  assert.deepEqual(withOffsets(await town.board("Quay", { at: "2026-11-01T00:00" })), ["01:30-04"]);
  assert.deepEqual(withOffsets(await town.board("Quay", { at: "2026-03-07T23:00" })), ["23:30-05"]);
});

Deno.test("the subway's boards have no break on the night that the clocks go back", async () => {
  await using headway = await startWithAgency();
  for (const stationName of ["120", "A15", "L08", "710"]) {
    const { predictions } = await headway.call("get_station_predictions", {
      city: "nyc",
      stationName,
      at: "2026-10-31T23:55",
      limit: 20,
    });
    for (const rows of Map.groupBy(predictions, ({ direction }) => direction).values()) {
      const minutes = rows.map(({ minutesAway }) => minutesAway);
      const gaps = minutes.slice(1).map((later, index) => later - minutes[index]);
      assert.ok(gaps.length >= 4 && Math.max(...gaps) <= 30, `${stationName}: ${gaps}`);
    }
  }
});
