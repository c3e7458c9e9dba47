import assert from "node:assert/strict";
import { formatDay, parseDay } from "../../domain/calendar-day.ts";
import { allowanceFor } from "../../history/leave/allowance.ts";
import { comparableDays } from "../../history/leave/comparable-days.ts";
import { arrivalFrom, Replay } from "../../history/leave/replay.ts";
import { gtfsZip, NOW_SECONDS, shuttleTrips, tripTables } from "../support/agency/gtfs.ts";
import { english, realtimeFeed } from "../support/agency/realtime.ts";
import { RIVERTON, RIVERTON_TRIPS, rivertonTables } from "../support/agency/riverton.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";
import { midnightOf, seeded, startWithHistory, TODAY } from "../support/history.ts";

const HOUR = 3600;
const JOURNEY = {
  city: "riverton",
  from: "Northgate",
  to: "Harbour",
  arriveBy: "2026-09-16T09:00",
};
const legsOf = ({ route }) => route.map(({ lines, from, to }) => `${lines} ${from.id} ${to.id}`);

Deno.test("when to leave", async (t) => {
  const [badDay, gapDay] = [parseDay("2026-09-03"), parseDay("2026-09-09")];
  await using headway = await startWithHistory({
    days: 28,
    coverageGaps: [{ from: midnightOf(gapDay) + 7 * HOUR, to: midnightOf(gapDay) + 10 * HOUR }],
    late: (_trip, day, position) => day === badDay && position > 0 ? 1500 : 0,
  });
  const ask = (args) => headway.call("when_to_leave", { ...JOURNEY, ...args });
  const refusal = (args) => headway.refusal("when_to_leave", { ...JOURNEY, ...args });

  await t.step("a bad day counts, and a coverage gap does not", async () => {
    const [likely, sure] = [await ask({ confidence: 0.8 }), await ask()];
    assert.deepEqual([likely.allowMinutes, likely.typicalMinutes, legsOf(likely)], [17, 14, [
      "1 NGT HAR",
    ]]);
    assert.equal(likely.leaveBy, "2026-09-16T08:43:00-04:00");
    const { results, ...evidence } = likely.evidence;
    assert.deepEqual(evidence, {
      closedDays: 0,
      days: 19,
      kind: "weekday",
      from: "2026-08-18",
      to: "2026-09-14",
      heldOnDays: 18,
      worstDays: [{ date: "2026-09-03", minutesLate: 22 }],
    });
    assert.deepEqual(results[0], { date: "2026-08-18", minutesLate: -3 });
    assert.ok(!results.some(({ date }) => date === "2026-09-09"));
    assert.ok(sure.allowMinutes > 34, `${sure.allowMinutes}`);
  });
  await t.step("a change and a walk are allowed for, and the day's notices attached", async () => {
    const advice = await ask({ from: "42.0245,-72", to: "Zoo", confidence: 0.8 });
    assert.deepEqual(legsOf(advice), ["1 NGT TH1", "2 TH2 ZOO"]);
    assert.deepEqual(advice.route.map(({ changeSeconds }) => changeSeconds > 0), [false, true]);
    assert.deepEqual([advice.walkMinutes, advice.allowMinutes], [{ before: 9, after: 0 }, 33]);
    assert.deepEqual(advice.incidents.map(({ id }) => id), ["signals"]);
    assert.match(advice.footnotes.join(), /Walking times are estimates/);
  });
  await t.step("a past date rests only on the days before it", async () => {
    const { evidence, allowMinutes } = await ask({ arriveBy: "2026-09-03T09:00" });
    assert.deepEqual([evidence.to, evidence.days, evidence.heldOnDays, allowMinutes], [
      "2026-09-02",
      12,
      12,
      18,
    ]);
  });
  await t.step("too few days promise nothing", async () => {
    assert.match(
      await refusal({ arriveBy: "2026-08-21T09:00" }),
      /needs 10 comparable days, and there are 3: weekdays/,
    );
    assert.match(await refusal({ confidence: 0.99 }), /needs 20 comparable days, and there are 19/);
    assert.match(await refusal({ arriveBy: "2026-09-19T09:00" }), /there are 8: weekend days/);
  });
  await t.step(
    "the day's first trains are judged alone, and before them nothing is promised",
    async () => {
      const { leaveBy } = await ask({ arriveBy: "2026-09-16T05:20", confidence: 0.8 });
      assert.equal(leaveBy, "2026-09-16T05:08:00-04:00");
      assert.match(
        await refusal({ arriveBy: "2026-09-16T04:50" }),
        /no ride from Northgate|No time to leave/,
      );
    },
  );
  await t.step("a time alone is the next, and one too near says so", async () => {
    assert.equal((await ask({ arriveBy: "8:00" })).arriveBy, "2026-09-16T08:00:00-04:00");
    assert.match((await ask({ arriveBy: "08:35" })).warnings.join(), /That time has passed/);
    assert.match(await refusal({ arriveBy: "nineish" }), /Cannot read arriveBy/);
  });
});

Deno.test("the route goes by what ran, and by the day's closures", async (t) => {
  const express = shuttleTrips({ route: "3", stops: ["NGT", "HAR"], everyMinutes: 10 });
  const trips = [...RIVERTON_TRIPS, ...express];
  const tables = rivertonTables();
  tables.routes.push({ route_id: "3", route_short_name: "Flyer", route_type: 1 });
  const closure = {
    effect: 1,
    activePeriod: [{ start: NOW_SECONDS + 40 * HOUR, end: NOW_SECONDS + 60 * HOUR }],
    informedEntity: [{ routeId: "1" }],
    headerText: english("No Amber trains on Thursday."),
  };
  const files = {
    [RIVERTON.timetable]: gtfsZip({ ...tables, ...tripTables(trips) }),
    [RIVERTON.alerts]: realtimeFeed([{ id: "works", alert: closure }]),
  };
  await using headway = await startWithHistory({
    trips,
    days: 15,
    // The Flyer is in the timetable but never ran, and Teal trams to the Zoo pass Mill Lane West.
    late: ({ route, direction }, _day, position) =>
      route === "3" || route === "2" && direction === 0 && position === 1 ? null : 0,
  }, { files });
  const ask = (args) => headway.call("when_to_leave", { ...JOURNEY, ...args });

  await t.step("a line that never ran is not offered", async () => {
    assert.deepEqual(legsOf(await ask()), ["1 NGT HAR"]);
  });
  await t.step("a platform that went unserved is got round by riding back", async () => {
    assert.deepEqual(legsOf(await ask({ from: "MLW", to: "Zoo" })), ["2 MLW WST", "2 WST ZOO"]);
  });
  await t.step("a closed route is said to be closed", async () => {
    const { warnings, incidents } = await ask({ arriveBy: "2026-09-17T09:00" });
    assert.match(warnings.join(), /A notice closes this route/);
    assert.deepEqual(incidents.map(({ id }) => id), ["works"]);
  });
});

Deno.test("holidays are left out, and are themselves judged by weekends", async () => {
  const { calendar } = (await bundledNyc()).network;
  const like = (date, city = "nyc") => comparableDays(city, calendar, parseDay(date), TODAY);
  const days = like("2026-01-05").days.map(formatDay);
  assert.deepEqual([days.length, days[0], days.at(-1)], [34, "2025-11-10", "2026-01-02"]);
  assert.ok(!days.includes("2025-11-27") && !days.includes("2026-01-01"));
  assert.deepEqual([like("2026-07-03").kind, like("2026-07-03").holiday], [
    "weekend",
    "Independence Day",
  ]);
  assert.equal(like("2026-09-07", "elsewhere").holiday, "a holiday in the timetable");
  assert.equal(like("2027-06-01").days.at(-1), TODAY);
});

Deno.test("on a simulated line with bad mornings, the promise holds on the day after", () => {
  const random = seeded(11);
  const DAYS = 400;
  const leg = { secondsBefore: 0, departures: [], arrivals: [] };
  const deadlines = Array.from({ length: DAYS }, (_, day) => day * 86_400 + 9 * HOUR);
  for (const deadline of deadlines) {
    let delay = 0;
    for (let time = deadline - 3 * HOUR; time < deadline + 2 * HOUR; time += 120 + 360 * random()) {
      delay = 0.8 * delay + (random() < 0.03 ? 900 * random() : 0);
      leg.departures.push(time);
      leg.arrivals.push(time + 1200 + 120 * random() + delay);
    }
  }
  const journey = { legs: [leg], secondsAfter: 0, covered: [{ from: 0, to: DAYS * 86_400 }] };
  const heldShare = (confidence, known) => {
    const held = deadlines.slice(known).filter((deadline, at) => {
      const replay = new Replay(journey, deadlines.slice(at, at + known), -130, 30);
      const { minutes } = allowanceFor(replay, {
        confidence,
        longestMinutes: 100,
        isSparse: false,
      });
      return arrivalFrom(journey, deadline - 60 * minutes) <= deadline;
    });
    return held.length / (DAYS - known);
  };
  for (const known of [10, 30]) {
    const [sure, likely] = [heldShare(0.95, known), heldShare(0.8, known)];
    assert.ok(sure >= 0.94 && likely >= 0.77 && likely <= 0.9, `${known} days: ${sure}, ${likely}`);
  }
});

Deno.test("weekends look back 16 weeks", async () => {
  const { calendar } = (await bundledNyc()).network;
  assert.equal(comparableDays("town", calendar, TODAY + 4, TODAY + 3).days.length, 32);
});

Deno.test("step-free advice refuses an end that has steps", async () => {
  const tables = rivertonTables();
  const stops = tables.stops.map((stop) => ({
    ...stop,
    wheelchair_boarding: stop.stop_id.startsWith("HAR") ? 2 : 1,
  }));
  await using headway = await startWithHistory({}, {
    files: { [RIVERTON.timetable]: gtfsZip({ ...tables, stops }) },
  });
  const journey = {
    city: "riverton",
    from: "Northgate",
    arriveBy: "2026-09-16T09:00",
    confidence: 0.8,
    stepFree: true,
  };
  assert.match(
    await headway.refusal("when_to_leave", { ...journey, to: "Harbour" }),
    /Harbour is not step-free/,
  );
  const { route, warnings } = await headway.call("when_to_leave", { ...journey, to: "Town Hall" });
  assert.deepEqual(route.map(({ lines }) => lines), [["1"]]);
  assert.match(warnings.join(), /no elevator outage data/);
});
