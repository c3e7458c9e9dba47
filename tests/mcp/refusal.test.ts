import assert from "node:assert/strict";
import { startWithAgency } from "../support/pretend-agency.ts";

Deno.test("a tool error carries its kind, and any choice that would mend it", async () => {
  await using headway = await startWithAgency();
  const refusalOf = async (name, args) =>
    (await headway.rpc("tools/call", { name, arguments: args })).result._meta["headway/refusal"];

  for (
    const [tool, argument, text, kind, label] of [
      ["get_station_predictions", "stationName", "86 St", "ambiguous", /^86 St \(1\)/],
      ["get_station_predictions", "stationName", "Astor Boulevard Mall", "not_found", /^Astor/],
      ["get_route_info", "routeId", "S", "invalid", /^Rockaway/],
    ]
  ) {
    const args = { city: "nyc", [argument]: text };
    const refusal = await refusalOf(tool, args);
    const { candidates, ...call } = refusal.choice;
    assert.deepEqual([refusal.kind, call], [kind, { tool, args, argument }]);
    await headway.call(tool, {
      ...args,
      [argument]: candidates.find((one) => label.test(one.label)).id,
    });
  }

  headway.agency.fault = () => ({ status: 503 });
  assert.deepEqual(await refusalOf("get_incidents", { city: "dc" }), {
    kind: "unavailable",
    weight: "high",
    plain: "Could not load WMATA's timetable: the agency is having trouble (HTTP 503).",
  });
});
