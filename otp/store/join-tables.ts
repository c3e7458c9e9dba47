import type { Database, Parameters } from "../../db/database.ts";
import { parquet } from "../../db/sql.ts";
import { CANCELLED, NO_ROUTE, QUARANTINED } from "./codes.ts";
import { type DatasetFiles, FACETS } from "./dataset.ts";
import { copy } from "./trip-files.ts";

/**
 * Where an export gives a trip both whole and stop by stop, as TIDES does, the stops are kept. They
 * take from the whole trip what they lack: its route and other names, and its being cancelled.
 */
export async function joinTripsToVisits(database: Database, files: DatasetFiles): Promise<void> {
  const [whole] = files.wholeTrips;
  if (!whole || files.trips.length === 0) return;
  const rewrite = async (path: string, query: string, parameters: Parameters): Promise<void> => {
    await copy(database, query, { ...parameters, own: path, path: `${path}.new` });
    await Deno.rename(`${path}.new`, path);
  };
  const isSameTrip =
    `t.trip_id = w.trip_id AND t.day = w.day AND (t.route = w.route OR t.route = '${NO_ROUTE}')`;
  const facets = FACETS.filter((facet) => facet !== "route");
  for (const [at, trips] of files.trips.entries()) {
    await rewrite(
      trips,
      `SELECT t.* REPLACE (coalesce(w.route, t.route) AS route,
        ${facets.map((facet) => `coalesce(t.${facet}, w.${facet}) AS ${facet}`).join()},
        if(w.status = ${CANCELLED} AND t.status = ${QUARANTINED}, ${CANCELLED}, t.status) AS status)
      FROM ${parquet("own")} t LEFT JOIN ${parquet("whole")} w ON ${isSameTrip}
      QUALIFY row_number() OVER (PARTITION BY t.trip ORDER BY abs(t.start - w.start), w.line) = 1`,
      { whole },
    );
    await rewrite(
      files.visits[at],
      `SELECT v.* REPLACE (${FACETS.map((facet) => `t.${facet} AS ${facet}`).join()})
      FROM ${parquet("own")} v JOIN ${parquet("trips")} t USING (trip)`,
      { trips },
    );
  }
  await rewrite(
    whole,
    `SELECT w.* FROM ${parquet("own")} w ANTI JOIN ${parquet("trips")} t
    ON t.trip_id = w.trip_id AND t.day = w.day AND (t.route = w.route OR w.route = '${NO_ROUTE}')`,
    { trips: files.trips },
  );
}
