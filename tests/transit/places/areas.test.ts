import assert from "node:assert/strict";
import Papa from "papaparse";
import nyc from "../../../data/cities/nyc.json" with { type: "json" };
import { areaAt } from "../../../transit/places/directory.ts";

const boroughAt = (lat, lon) => areaAt(nyc.areas, { lat, lon });
const recordings = Deno.env.get("RECORDINGS_DIR");

Deno.test("places near the borders fall in their own borough", () => {
  const places = [
    ["Marble Hill", 40.875, -73.911, "Manhattan"],
    ["Kingsbridge", 40.88, -73.904, "Bronx"],
    ["Mott Haven", 40.809, -73.923, "Bronx"],
    ["Roosevelt Island", 40.76, -73.952, "Manhattan"],
    ["Hunters Point", 40.744, -73.955, "Queens"],
    ["Greenpoint", 40.73, -73.953, "Brooklyn"],
    ["Ridgewood", 40.704, -73.902, "Queens"],
    ["Rockaway Park", 40.58, -73.84, "Queens"],
    ["Bay Ridge", 40.62, -74.03, "Brooklyn"],
    ["St George", 40.643, -74.077, "Staten Island"],
  ];
  for (const [name, lat, lon, borough] of places) assert.equal(boroughAt(lat, lon), borough, name);
});

Deno.test("every station is in the borough the MTA gives", { ignore: !recordings }, async () => {
  const text = await Deno.readTextFile(`${recordings}/nyc/Stations.csv`);
  const { data: rows } = Papa.parse(text, { header: true, skipEmptyLines: true });
  const names = { M: "Manhattan", Bk: "Brooklyn", Q: "Queens", Bx: "Bronx", SI: "Staten Island" };
  assert.equal(rows.length, 496);
  for (const row of rows) {
    const borough = boroughAt(Number(row["GTFS Latitude"]), Number(row["GTFS Longitude"]));
    assert.equal(borough, names[row.Borough], row["Stop Name"]);
  }
});
