import { BUNDLED_NETWORK, nycDirectory } from "../../transit/nyc/city.ts";
import { unpackNetwork } from "../../transit/timetable/format.ts";
import { Network } from "../../transit/timetable/network.ts";

export async function bundledNyc() {
  return nycDirectory(new Network(unpackNetwork(await Deno.readFile(BUNDLED_NETWORK))));
}

export async function bundledNycStations() {
  return (await bundledNyc()).searchable;
}
