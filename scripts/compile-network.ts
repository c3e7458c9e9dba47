// Compiles the MTA's subway GTFS into the network that Headway ships: deno task data [ZIP]
import { BUNDLED_NETWORK } from "../transit/agencies/mta-subway/agency.ts";
import { subwayDialect } from "../transit/agencies/mta-subway/dialect.ts";
import { compileGtfs } from "../transit/timetable/compile/compile.ts";
import { packNetwork } from "../transit/timetable/timetable-file.ts";
import { fail } from "./fail.ts";

const recordings = Deno.env.get("RECORDINGS_DIR");
const path = Deno.args[0] ?? (recordings && `${recordings}/nyc/gtfs_subway.zip`);
if (!path) fail("Name the MTA's timetable: deno task data path/to/gtfs_subway.zip");

const zip = await Deno.readFile(path).catch((thrown: Error) => fail(thrown.message));
const compiled = await compileGtfs(zip, subwayDialect);
if (!compiled.ok) fail(`Cannot compile ${path}: ${compiled.error.message}.`);

const packed = packNetwork(compiled.value);
await Deno.writeFile(BUNDLED_NETWORK, packed);
const { stations, routes } = compiled.value;
console.log(
  `${stations.length} stations and ${routes.length} routes, in ${
    Math.round(packed.length / 1000)
  } KB`,
);
