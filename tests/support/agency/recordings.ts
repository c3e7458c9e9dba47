import { mtaPath } from "./mta.ts";
import { WMATA } from "./wmata.ts";

/** Real agency responses belong to the agencies, so tests that need them skip without this folder. */
export const RECORDINGS = Deno.env.get("RECORDINGS_DIR") || undefined;

export const recording = (name) => Deno.readFileSync(`${RECORDINGS}/${name}`);

export const NYC_CAPTURES = {
  "2026-01-27": "2026-01-28T02:24:35Z",
  "2026-01-20": "2026-01-20T12:02:00Z",
};

/** The MTA's and WMATA's paths, answered from the recordings. */
export function recordedFiles(nycCapture = "2026-01-27") {
  const feeds = [...Deno.readDirSync(`${RECORDINGS}/nyc/${nycCapture}`)].map(({ name }) => name);
  const names = {
    [mtaPath("subway-alerts")]: "nyc/2026-01-27/subway-alerts.pb",
    ...Object.fromEntries(
      feeds.map((name) => [mtaPath(name.replace(".pb", "")), `nyc/${nycCapture}/${name}`]),
    ),
    ...Object.fromEntries(
      ["nyct_ene.json", "nyct_ene_equipments.json"].map((name) => [mtaPath(name), `nyc/${name}`]),
    ),
    ...Object.fromEntries(
      ["Stations.csv", "gtfs_subway.zip"].map((name) => [`/mta/${name}`, `nyc/${name}`]),
    ),
    ...Object.fromEntries(
      Object.values(WMATA).map((
        path,
      ) => [path, `dc/${path.split("/").at(-1).replace(/^\w+$/, "$&.json")}`]),
    ),
    [WMATA.predictions]: "dc/GetPrediction_All.json",
  };
  delete names[WMATA.busPredictions];
  return Object.fromEntries(Object.entries(names).map(([path, name]) => [path, recording(name)]));
}
