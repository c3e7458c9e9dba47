import assert from "node:assert/strict";
import { parseDay } from "../../../domain/calendar-day.ts";
import { compileGtfs } from "../../../transit/timetable/compile/compile.ts";
import { Network } from "../../../transit/timetable/network.ts";
import { shortfallOf } from "../../../transit/timetable/renewal/completeness.ts";
import { gtfsZip, shuttleTrips, tripTables } from "../../support/agency/gtfs.ts";
import { RIVERTON_TRIPS, rivertonTables } from "../../support/agency/riverton.ts";

Deno.test("a lost line is noticed in a further agency, whose ids have a prefix", async () => {
  const dialect = { idPrefix: "hill:" };
  const networkOf = async (tables) =>
    new Network((await compileGtfs(gtfsZip(tables), dialect)).value, dialect);
  const without = rivertonTables();
  const hourly = shuttleTrips({ route: "3", stops: ["NGT", "MLN"], everyMinutes: 60 });
  const whole = {
    ...without,
    routes: [...without.routes, { route_id: "3", route_short_name: "Plum", route_type: 3 }],
    ...tripTables([...RIVERTON_TRIPS, ...hourly]),
  };
  const [fresh, old] = await Promise.all([without, whole].map(networkOf));
  const today = parseDay("20260915");
  assert.equal(shortfallOf(fresh, old, today)?.reason, "the new one has no trips for line Plum");
  assert.equal(shortfallOf(old, old, today), undefined);
});
