import assert from "node:assert/strict";
import { TOOLS } from "../../mcp/tools/all.ts";
import { CASES } from "../board/cases.ts";
import { railroadFiles } from "../support/agency/railroads.ts";
import { startWithHistory } from "../support/history.ts";

const ARGUMENTS = TOOLS.flatMap(({ input }) => Object.keys(input.shape)).filter((name) =>
  /[A-Z_]/.test(name)
);
const FOR_THE_MODEL = new RegExp(
  [...TOOLS.map(({ name }) => name), ...ARGUMENTS, "\\(id ", "\\dT\\d\\d:", "\\[object"].join("|"),
);
const nyc = { city: "nyc" };
const TRIP = { ...nyc, from: "Astor Pl", to: "Coney Island" };
const AWKWARD = [
  ["plan_trip", { ...TRIP, departAt: "soonish" }],
  ["plan_trip", { ...TRIP, departAt: "yesterday 8am" }],
  ["plan_trip", { ...TRIP, departAt: "9am", arriveBy: "10am" }],
  ["plan_trip", { ...TRIP, arriveBy: "8:35am" }],
  ["plan_trip", { ...TRIP, from: "Pelham Bay Park", maxTransfers: 0 }],
  ["plan_trip", { ...TRIP, from: "40.5,-73.5" }],
  ["plan_trip", { ...TRIP, maxTransfers: 99, stepfree: true }],
  ["plan_trip", { ...TRIP, last: true, stepfree: true }],
  ["plan_trip", { ...nyc, to: "Coney Island", aboard: "mine" }],
  ["plan_trip", { city: "dc", from: "Vienna", to: "Glenmont", departAt: "2027-03-01T03:00" }],
  ["get_station_predictions", { ...nyc, stationName: "86 St" }],
  ["get_station_predictions", { ...nyc, stationName: "Astor Boulevard Mall" }],
  ["get_station_predictions", { city: "dc", stationName: "Vienna", at: "3am" }],
  ["get_station_predictions", nyc],
  ["get_trip", { ...nyc, trainNumber: "99999" }],
  ["get_stations_by_line", { ...nyc, lineCode: "2" }],
  ["get_bus_predictions", { stopId: "9" }],
  ["get_bus_routes", { query: "zzz" }],
  ["get_service_history", { city: "riverton", compareFrom: "2026-09-10" }],
  ["get_service_history", { city: "riverton", from: "2025-01-01", to: "2025-01-02" }],
  ["when_to_leave", {
    city: "riverton",
    from: "Northgate",
    to: "Zoo",
    arriveBy: "9am",
    confidence: 0.99,
  }],
  ["otp_by_stop", { route: "12" }],
  ["otp_breakdown", { by: "day", from_time: "early" }],
  ["rank_routes", { limit: 1, from: "2026-01-01" }],
];

Deno.test("warnings and errors reach the Board as data, in a reader's words", async (t) => {
  await using headway = await startWithHistory({}, { files: railroadFiles() });
  const reply = async (name, args) =>
    (await headway.rpc("tools/call", { name, arguments: args })).result;
  const saidIn = ({ _meta = {} }) =>
    _meta["headway/warnings"] ?? [_meta["headway/refusal"] ?? []].flat();
  const usual = Object.entries(CASES).map(([name, [args]]) => [name, args]);

  for (const isDown of [false, true]) {
    await t.step(`with the feeds ${isDown ? "down" : "working"}`, async () => {
      if (isDown) headway.skip(3600);
      headway.agency.fault = () => isDown ? { status: 503 } : undefined;
      for (const call of [...AWKWARD, ...usual]) {
        const said = saidIn(await reply(...call));
        assert.ok(said.length > 0 || !AWKWARD.includes(call), JSON.stringify(call));
        for (const { kind, weight, plain } of said) {
          assert.ok(kind && weight, JSON.stringify(call));
          assert.doesNotMatch(plain, FOR_THE_MODEL);
        }
      }
      headway.agency.fault = () => undefined;
    });
  }

  await t.step("each form that an error advises is then accepted", async () => {
    const refused = await reply("plan_trip", { ...TRIP, departAt: "soonish" });
    const advice = [
      saidIn(refused)[0].plain.split("pm: ")[1],
      refused.content[0].text.split(/such as |;/)[1],
    ];
    const forms = advice.flatMap((text) => text.replace(/\.$/, "").split(/,? or |, /));
    assert.equal(forms.length, 7);
    for (const departAt of forms) await headway.call("plan_trip", { ...TRIP, departAt });
  });

  await t.step("what is said of every such answer is a footnote, and no warning", async () => {
    const { warnings, footnotes } = await headway.call("get_service_history", {
      city: "riverton",
      line: "Amber",
      from: "yesterday",
      to: "yesterday",
    });
    assert.doesNotMatch(warnings.join(), /inferred|100%/);
    assert.match(footnotes.join(), /100% of the time.*Times are inferred/);
  });
});
