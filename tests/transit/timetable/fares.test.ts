import assert from "node:assert/strict";
import { sum } from "../../../lib/statistics.ts";
import { mtaFares } from "../../../transit/agencies/mta/fares.ts";
import { compileGtfs } from "../../../transit/timetable/compile/compile.ts";
import { priceByTimetable } from "../../../transit/timetable/fares/price.ts";
import { Network } from "../../../transit/timetable/network.ts";
import { packNetwork, unpackNetwork } from "../../../transit/timetable/timetable-file.ts";
import { gtfsZip, NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { rivertonTables } from "../../support/agency/riverton.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";

const table = (header, ...rows) => [header, ...rows].join("\n");
const v1 = (fares, rules) => ({
  fare_attributes: table(
    "fare_id,price,transfers,transfer_duration,currency_type",
    ...fares.map((fare) => `${fare},EUR`),
  ),
  fare_rules: rules && table("fare_id,route_id,origin_id,destination_id,contains_id", ...rules),
});
const v2 = (legs, transfers = [], more = {}) => ({
  route_networks: table("network_id,route_id", "metro,1", "tram,2"),
  fare_products: table(
    "fare_product_id,amount,rider_category_id,currency",
    ...["one,2,adult", "one,1,child", "two,3,", "extra,0.5,", "both,4,", "pass,60,"].map((row) =>
      `${row},EUR`
    ),
  ),
  fare_leg_rules: table(
    "leg_group_id,network_id,from_area_id,from_timeframe_group_id,fare_product_id",
    ...legs,
  ),
  fare_transfer_rules: table(
    "from_leg_group_id,to_leg_group_id,transfer_count,duration_limit,duration_limit_type,fare_transfer_type,fare_product_id",
    ...transfers,
  ),
  ...more,
});
const BY_MODE = ["m,metro,,,one", "m,metro,,,pass", "t,tram,,,two"];
const ZONES = { NGT: "n", MLN: "c", TH1: "c", TH2: "c", HAR: "s", ZOO: "e" };

/** A ride is its route, its stops, and the minute after 08:30 at which it leaves. */
const ridesOn = (network, rides) =>
  rides.map((ride) => {
    const [routeId, stops, minute] = ride.split(" ");
    const departure = NOW_SECONDS + 60 * minute;
    const platforms = stops.split("-").map((id) => network.platformsById.get(id));
    return {
      line: network.linesById.get(routeId),
      routeId,
      platforms,
      departure,
      arrival: departure + 300,
    };
  });

async function priced(files, ...rides) {
  const tables = rivertonTables();
  for (const stop of tables.stops) stop.zone_id = ZONES[stop.stop_id];
  const { value } = await compileGtfs(gtfsZip({ ...tables, ...files }), {});
  const network = new Network(unpackNetwork(packNetwork(value)));
  return priceByTimetable(ridesOn(network, rides), "Riverton").value;
}

const [SOUTH, EAST, EAST_LATER] = ["1 NGT-MLN-TH1 0", "2 TH2-ZOO 10", "2 TH2-ZOO 90"];

Deno.test("a journey costs what the feed's rules say, or has no fare", async (t) => {
  for (
    const [name, files, rides, amount] of [
      ["no files", {}, [SOUTH], undefined],
      ["a transfer in time", v1(["a,2,1,3600"]), [SOUTH, EAST], 2],
      ["a transfer too late", v1(["a,2,1,3600"]), [SOUTH, EAST_LATER], 4],
      ["a day ticket where it is cheaper", v1(["a,2,0,", "day,3.5,,"]), [SOUTH, EAST], 3.5],
      ["never a senior's", v1(["a,2,,", "senior,1,,"]), [SOUTH], 2],
      ["end to end", v1(["near,1,,", "far,5,,"], ["near,,n,c,", "far,,n,e,"]), [SOUTH, EAST], 5],
      ["no rule for the pair", v1(["near,1,,"], ["near,,n,s,"]), [SOUTH], undefined],
      ["a route's own over the general", v1(["a,2,,", "x,6,,"], ["x,2,,,"]), [EAST], 6],
      ["just the zones passed", v1(["a,1,,", "b,3,,"], ["a,,,,n", "b,,,,n", "b,,,,c"]), [SOUTH], 3],
      ["a price that is no number", v1(["a,free,,"]), [SOUTH], undefined],
      ["v2 first, an adult's, and no pass", { ...v1(["a,9,,"]), ...v2(BY_MODE) }, [SOUTH], 2],
      ["no transfer rule", v2(BY_MODE), [SOUTH, EAST], 5],
      ["A + AB", v2(BY_MODE, ["m,t,,,,0,extra"]), [SOUTH, EAST], 2.5],
      ["A + AB + B", v2(BY_MODE, ["m,t,,,,1,extra"]), [SOUTH, EAST], 5.5],
      ["AB", v2(BY_MODE, ["m,t,,,,2,both"]), [SOUTH, EAST], 4],
      ["past its duration", v2(BY_MODE, ["m,t,,3600,1,0,"]), [SOUTH, EAST_LATER], 5],
      ["past its count", v2(["m,,,,one"], ["m,m,1,,,0,"]), [SOUTH, EAST, EAST_LATER], 4],
      [
        "an area's own over the general",
        v2(["m,metro,,,one", "m,metro,far,,two"], [], {
          stop_areas: table("area_id,stop_id", "far,NGT"),
        }),
        [SOUTH],
        3,
      ],
      [
        "joined legs",
        v2(BY_MODE, [], {
          fare_leg_join_rules: table("from_network_id,to_network_id", "metro,tram"),
        }),
        [SOUTH, EAST],
        2,
      ],
    ]
  ) {
    await t.step(name, async () => {
      const price = await priced(files, ...rides);
      assert.equal(price && sum(price.charges), amount);
    });
  }
});

Deno.test("a timeframe goes by the local clock, and gives the peak and off-peak fares", async () => {
  const timeframes = table(
    "timeframe_group_id,start_time,end_time,service_id",
    "rush,07:00:00,09:00:00,daily",
    "calm,09:00:00,24:00:00,daily",
  );
  const files = v2(["t,tram,,rush,two", "t,tram,,calm,one"], [], { timeframes });
  assert.deepEqual((await priced(files, EAST)).range, { peak: 3, offPeak: 2, isPeak: true });
  assert.deepEqual((await priced(files, EAST_LATER)).charges, [2]);
});

Deno.test("the MTA's subway and buses are one fare, with one free transfer", async () => {
  const { network } = await bundledNyc();
  const train = (ride) => ridesOn(network, [ride])[0];
  const bus = (shortName, minute) => ({
    ...train(`1 101S-103S ${minute}`),
    line: { shortName, mode: "bus", network },
  });
  const first = train("1 120S-127S 0");
  for (
    const [legs, charges] of [
      [[first, train("7 725N-723N 10")], [3, 0]],
      [[first, train("6 631S-635S 20")], [3, 3]],
      [[first, bus("M42", 10), bus("M15", 30)], [3, 0, 3]],
      [[first, bus("M42", 130)], [3, 3]],
      [[bus("M42", 0), bus("M42", 20)], [3, 3]],
      [[first, bus("BxM1", 10)], [3, 4.25]],
      [[train("SI S09N-S11N 0")], [0]],
    ]
  ) assert.deepEqual(mtaFares.price(legs).value.charges, charges);
});
