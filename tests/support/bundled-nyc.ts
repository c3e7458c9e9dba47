import local from "../../data/cities/nyc.json" with { type: "json" };
import names from "../../data/station-names/nyc.json" with { type: "json" };
import { BUNDLED_NETWORK } from "../../transit/agencies/mta-subway/agency.ts";
import { subwayDialect } from "../../transit/agencies/mta-subway/dialect.ts";
import { subwayLines } from "../../transit/agencies/mta-subway/lines.ts";
import { Directory } from "../../transit/places/directory.ts";
import { Network } from "../../transit/timetable/network.ts";
import { unpackNetwork } from "../../transit/timetable/timetable-file.ts";

export async function bundledNyc() {
  const network = new Network(unpackNetwork(await Deno.readFile(BUNDLED_NETWORK)), subwayDialect);
  return new Directory(network, { ...local, ...subwayLines, names });
}

export async function bundledNycStations() {
  return (await bundledNyc()).searchable;
}
