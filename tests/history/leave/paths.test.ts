import assert from "node:assert/strict";
import { lineChoices } from "../../../history/leave/leg-lines.ts";
import { PathFinder } from "../../../history/leave/paths.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import { atStations } from "../../../transit/routing/journey.ts";
import { usualReach } from "../../../transit/streets/walker.ts";
import { compileGtfs } from "../../../transit/timetable/compile/compile.ts";
import { Network } from "../../../transit/timetable/network.ts";
import { gtfsZip } from "../../support/agency/gtfs.ts";
import { realtimeFeed } from "../../support/agency/realtime.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { alertOn, at, townTables, trip } from "../../support/agency/town.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";
import { startWithHistory, TODAY } from "../../support/history.ts";

Deno.test("the paths are the best at three times, without each line, and with no change", async () => {
  const trips = [
    ["Ash@08:40 Best@08:48", "Best@08:50 Zoo@08:59"],
    ["Ash@08:38 Other@08:47", "Other@08:49 Zoo@08:58"],
    ["Ash@08:30 Early@08:40", "Early@08:42 Zoo@08:52"],
    ["Ash@08:20 Earlier@08:30", "Earlier@08:32 Zoo@08:45"],
    ["Ash@08:10 Never@08:20", "Never@08:22 Zoo@08:40"],
  ].flat().map((calls, index) => trip(`${index}`, `${index}`, calls));
  const network = new Network((await compileGtfs(gtfsZip(townTables({ trips })), {})).value, {});
  const end = (id) => ({ walks: atStations([network.stationsById.get(id)]) });
  const finder = new PathFinder(
    { directory: { network }, now: at("07:00") },
    { from: end("Ash"), to: end("Zoo"), reach: usualReach(1000), contexts: [] },
    at("09:00"),
  );
  assert.deepEqual(
    (await finder.usual([])).map(({ legs }) => legs.map(({ to }) => to.id).join(" ")),
    ["Best Zoo", "Early Zoo", "Earlier Zoo", "Other Zoo", "Zoo"],
  );
});

Deno.test("a leg's lines made it on a third as many days as the commonest", async () => {
  const directory = await bundledNyc();
  const [from, to] = ["127", "120"].map((id) => directory.network.stationsById.get(id));
  const ran = (routeId, days) => {
    const departures = Array.from({ length: days }, (_, day) => day * DAY);
    return { routeId, departures, arrivals: departures.map((time) => time + 600) };
  };
  for (const [days, expected] of [[4, ["1", "2"]], [3, ["1"]]]) {
    const recorded = [ran("1", 12), ran("2", days)];
    const [{ lines }] = lineChoices(directory, { from, to }, recorded, (time) => time / DAY);
    assert.deepEqual(lines.map(({ id }) => id), expected);
  }
});

/** A morning's trips. `calls` reads "Ash@0 Zoo@10", in minutes from each trip's slot. */
function line(route, calls, { headway = 5, first = 0, direction = 0 } = {}) {
  return Array.from({ length: 270 / headway }, (_, index) => ({
    ...trip(`${route}-${direction}-${index}`, route, calls),
    direction,
    calls: calls.split(" ").map((call) => call.split("@")).map(([stop, minutes]) => (
      { stop, seconds: 6 * HOUR + (first + index * headway + Number(minutes)) * MINUTE }
    )),
  }));
}

/** Eleven weekdays on which `ran` ran, or else the timetable. Use with `await using`. */
async function startCommute({ trips, ran = trips, late, alerts = [] }) {
  const files = {
    [RIVERTON.timetable]: gtfsZip(townTables({ trips })),
    [RIVERTON.alerts]: realtimeFeed(alerts.map((alert) => ({ alert }))),
  };
  return await startWithHistory({ trips: ran, days: 15, late }, { files });
}

const QUESTION = ["when_to_leave", {
  city: "riverton",
  from: "Ash",
  to: "Zoo",
  arriveBy: "2026-09-16T09:00",
  confidence: 0.8,
}];
const legsOf = ({ route }) => route.map(({ lines, from, to }) => `${lines} ${from.id} ${to.id}`);
const isBadDay = (day) => day >= TODAY - 14 && day <= TODAY - 12;

const direct = (minutes) => line("1", `Ash@0 Zoo@${minutes}`);
const viaBay = [...line("2", "Ash@0 Bay@9"), ...line("3", "Bay@10 Zoo@20")];
const [DIRECT, VIA_BAY] = [["1 Ash Zoo"], ["2 Ash Bay", "3 Bay Zoo"]];

for (
  const [rule, town, legs] of [
    ["a platform that was skipped is got round by changing elsewhere", {
      trips: [...line("1", "Ash@0 Bay@5 Cove@10"), ...line("2", "Cove@2 Bay@7 Zoo@15")],
      late: ({ route }, _day, position) => route === "2" && position === 1 ? null : 0,
    }, ["1 Ash Cove", "2 Cove Zoo"]],
    ["riding back a stop is tried even where the timetable has no such trip", {
      trips: line("1", "West@0 Ash@3 Zoo@10"),
      ran: [...line("1", "West@0 Zoo@10"), ...line("1", "Ash@0 West@3", { direction: 1 })],
    }, ["1 Ash West", "1 West Zoo"]],
    ["a line that is a little slower is taken", {
      trips: [...direct(10), ...line("2", "Ash@2 Zoo@13")],
    }, ["1,2 Ash Zoo"]],
    ["a line that is much slower is let go by", {
      trips: [...direct(10), ...line("2", "Ash@2 Zoo@42")],
    }, DIRECT],
    ["the least allowance wins, whatever the timetable says", {
      trips: [...direct(10), ...viaBay],
      ran: [...direct(23), ...viaBay],
    }, VIA_BAY],
    ["a change is not worth one minute", { trips: [...direct(21), ...viaBay] }, DIRECT],
    ["a much shorter typical journey is worth a little more allowance", {
      trips: [...direct(10), ...viaBay],
      late: ({ route }, day, position) => route === "1" && position && isBadDay(day) ? 960 : 0,
    }, DIRECT],
  ]
) {
  Deno.test(rule, async () => {
    await using headway = await startCommute(town);
    assert.deepEqual(legsOf(await headway.call(...QUESTION)), legs);
  });
}

Deno.test("a notice that closes the best route gives the next best", async () => {
  const alerts = [alertOn([{ routeId: "1" }], "No trains", {
    activePeriod: [{ start: at("05:00", "2026-09-16"), end: at("12:00", "2026-09-16") }],
  })];
  await using headway = await startCommute({ trips: [...direct(10), ...viaBay], alerts });
  const advice = await headway.call(...QUESTION);
  assert.deepEqual([legsOf(advice), advice.isClosed], [VIA_BAY, false]);
  assert.match(advice.warnings.join(), /A notice closes the usual route/);
});

Deno.test("a route that was closed on too many days is an error", async () => {
  const late = (_trip, day) => isBadDay(day) ? null : 0;
  await using headway = await startCommute({ trips: direct(10), late });
  assert.match(
    await headway.refusal(...QUESTION),
    /there are 8: .* less 3 on which the route was closed/,
  );
});

Deno.test("from a headway of 25 minutes, the advice aims for one train", async () => {
  // Both have a train at 08:45, which arrives at 08:55.
  for (const [headway, first, allowance] of [[25, 15, 15], [24, 21, 29]]) {
    const trips = line("1", "Ash@0 Zoo@10", { headway, first });
    await using server = await startCommute({ trips });
    assert.equal((await server.call(...QUESTION)).allowMinutes, allowance);
  }
});

Deno.test("a day on which the route was closed is left out", async () => {
  const closed = [TODAY - 4, TODAY - 5];
  await using headway = await startWithHistory({
    days: 21,
    late: (_, day) => closed.includes(day) ? null : 0,
  });
  const { evidence, allowMinutes, warnings } = await headway.call("when_to_leave", {
    ...QUESTION[1],
    from: "Northgate",
    to: "Harbour",
  });
  assert.deepEqual([evidence.closedDays, evidence.heldOnDays], [2, evidence.days]);
  assert.ok(allowMinutes < 30);
  assert.match(warnings.join(), /Left out: 2 days on which nothing ran this way/);
});
