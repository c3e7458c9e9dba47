import { createServer } from "node:http";
import { discard } from "../../lib/folders.ts";
import { NOW } from "./agency/gtfs.ts";
import { mtaFiles } from "./agency/mta.ts";
import { RIVERTON, rivertonFiles } from "./agency/riverton.ts";
import { WMATA, WMATA_KEY, wmataFiles } from "./agency/wmata.ts";
import { DATA_DIR, startHeadway } from "./headway.ts";

const GENERATED = { ...mtaFiles(), ...wmataFiles(), ...rivertonFiles() };

/**
 * The MTA, WMATA and Riverton on one loopback port. `files` replaces bodies by path, now or later.
 * `fault(path)` may give `{ status, body, headers }`, "stall", "trickle", "cut" or "endless".
 */
export async function startAgency(files = {}) {
  // Timetables are stored by their address, and an earlier agency may have had this one's port.
  await discard(`${DATA_DIR}/derived`);
  const agency = {
    files: { ...GENERATED, ...files },
    requests: [],
    headers: [],
    fault: (_path) => undefined,
  };
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    agency.requests.push(path);
    agency.headers.push(request.headers);
    const body = agency.files[request.url] ?? agency.files[path];
    const reply = await agency.fault(path) ?? ordinaryReply(path, request.headers, body);
    if (reply === "stall") return;
    if (reply === "endless") return pour(response);
    if (typeof reply === "object") {
      return response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
    }
    response.writeHead(200, { "content-length": body.length });
    response.write(body.slice(0, body.length / 2), () => reply === "cut" && response.destroy());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  const [gtfsUrl, tripUpdatesUrl, alertsUrl] = Object.values(RIVERTON).map((path) => url + path);
  const citiesFile = Deno.makeTempFileSync({ suffix: ".json" });
  const setRiverton = (changes) =>
    Deno.writeTextFileSync(
      citiesFile,
      JSON.stringify([{
        code: "riverton",
        name: "Riverton",
        gtfsUrl,
        tripUpdatesUrl,
        alertsUrl,
        ...changes,
      }]),
    );
  setRiverton({});
  function stop() {
    Deno.removeSync(citiesFile);
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  }
  return Object.assign(agency, {
    url,
    setRiverton,
    count: (path) => agency.requests.filter((one) => one === path).length,
    settings: {
      FREEZE_TIME: NOW,
      MTA_API_URL: `${url}/mta`,
      MTA_GTFS_URL: `${url}/mta/gtfs_subway.zip`,
      MTA_STATIONS_URL: `${url}/mta/Stations.csv`,
      WMATA_API_URL: `${url}/wmata`,
      WMATA_API_KEY: WMATA_KEY,
      MTA_BUS_URL: `${url}/bus`,
      CATALOG_URL: "off",
      CATALOG_STREETS: "off",
      NYC_STREETS_URL: "off",
      DC_STREETS_URL: "off",

      CITIES_FILE: citiesFile,
    },
    stop,
    [Symbol.asyncDispose]: stop,
  });
}

function ordinaryReply(path, headers, body) {
  if (path.startsWith("/wmata/") && headers.api_key !== WMATA_KEY) {
    return { status: 401, body: '{"statusCode":401}' };
  }
  if (body !== undefined) return { body };
  if (path === WMATA.busPredictions) return { status: 400, body: '{"Message":"No such stop."}' };
  // As the MTA does for a name that it does not know.
  return path.startsWith("/mta/")
    ? { body: "<Error><Code>NoSuchKey</Code></Error>" }
    : { status: 404 };
}

function pour(response) {
  if (!response.destroyed) {
    response.write(new Uint8Array(1 << 20), () => setTimeout(pour, 0, response));
  }
}

/** Headway in this process, with a pretend agency of its own. Use with `await using`. */
export async function startWithAgency({ files, settings, platform, riverton } = {}) {
  const agency = await startAgency(files);
  if (riverton) agency.setRiverton(riverton instanceof Function ? riverton(agency.url) : riverton);
  const headway = await startHeadway({ ...agency.settings, ...settings }, platform);
  const stop = async () => {
    await agency.stop();
    await headway.stop();
  };
  return { ...headway, agency, stop, [Symbol.asyncDispose]: stop };
}
