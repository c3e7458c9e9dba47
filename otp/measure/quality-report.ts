import { either } from "../../domain/message.ts";
import { warning } from "../../domain/warning.ts";
import type { PageRequest } from "../../lib/page.ts";
import { NO_ROUTE, QUARANTINED, VALID } from "../store/codes.ts";
import { bitOf, REASONS, reasonsIn } from "../store/faults.ts";
import { looseKey, some } from "../wording.ts";
import { headerOf } from "./header.ts";
import { WORST_FIRST } from "./late-trips.ts";
import { cutShort, fitting, idOf, sourceOf, type TripPlace } from "./listing.ts";
import { countOverlapping, overlapWarning } from "./overlaps.ts";
import { MOST_TRIP_IDS, type QualityReport } from "./schemas/answers.ts";
import { countsOf } from "./score.ts";
import type { Selection } from "./selection.ts";
import { tallyTrips } from "./tally.ts";

const DEFAULT_LIMIT = 25;
const MOST_ENTRIES = 20;
const MOST_VEHICLES = 3;
/** Four lists share one answer. */
const SIDE_LIST_CHARACTERS = 3000;
const QUARANTINE_CHARACTERS = 11_000;
const NARROW = "Narrow the route, vehicle or dates for the rest.";
const PLACE = "{trip_id: trip_id, sheet: sheet, line: line}";

/** The first entries of a list, and its true length. */
interface Shortlist<Entry> {
  entries: Entry[];
  total: number;
}

export async function reportQuality(
  selection: Selection,
  request: PageRequest,
): Promise<QualityReport> {
  const tally = await tallyTrips(selection);
  const offset = Math.min(request.offset ?? 0, tally.quarantined);
  const onPage = await quarantined(selection, request.limit ?? DEFAULT_LIMIT, offset);
  const listed = request.limit ? onPage : fitting(onPage, QUARANTINE_CHARACTERS);
  const end = offset + listed.length;
  const devices = await byDevice(selection);
  const twins = await suspectedDuplicates(selection);
  const notes = await policyNotes(selection);
  const overlapping = await countOverlapping(selection);
  return {
    ...countsOf(tally),
    by_reason: await byReason(selection),
    by_device: devices.entries,
    quarantined: listed,
    nextOffset: end < tally.quarantined ? end : null,
    suspected_duplicates: twins.entries,
    overlapping_trips: overlapping,
    policy_notes: notes.entries,
    columns_read: Object.entries(selection.dataset.columns).map(([field, header]) => ({
      field,
      header,
    })),
    ...headerOf(selection, tally, [
      overlapWarning(overlapping),
      end < tally.quarantined &&
      cutShort("quarantined", listed.length, tally.quarantined, "Pass nextOffset for more."),
      cutShort("by_device", devices.entries.length, devices.total, NARROW, "devices"),
      cutShort(
        "suspected_duplicates",
        twins.entries.length,
        twins.total,
        NARROW,
        "groups of suspected duplicates",
      ),
      twins.entries.some((group) => group.trip_ids.length === MOST_TRIP_IDS) &&
      `A group of suspected duplicates shows ${MOST_TRIP_IDS} ids at most.`,
      cutShort("policy_notes", notes.entries.length, notes.total, NARROW, "watched vehicles"),
      notes.entries.some((note) => note.late_trips > note.late_trip_ids.length) &&
      warning(
        "cut",
        either(
          `late_trip_ids holds the worst ${MOST_TRIP_IDS}. list_late_trips gives the rest.`,
          `Only a watched vehicle's worst ${MOST_TRIP_IDS} late trips are listed.`,
        ),
      ),
    ]),
  };
}

async function quarantined(
  selection: Selection,
  limit: number,
  offset: number,
): Promise<QualityReport["quarantined"]> {
  type Row = TripPlace & { route: string; vehicle: string | null; faults: number; detail: string };
  const rows = await selection.rows<Row>(
    `SELECT trip_id, sheet, line, route, vehicle, faults, detail FROM ${selection.trips}
    WHERE status = ${QUARANTINED} ORDER BY sheet, line, day LIMIT $limit OFFSET $offset`,
    { limit, offset },
  );
  return rows.map((row) => ({
    trip_id: idOf(selection.dataset, row),
    route_id: row.route === NO_ROUTE ? null : row.route,
    vehicle: row.vehicle,
    reasons: reasonsIn(row.faults),
    detail: row.detail,
    source: sourceOf(selection.dataset, row),
  }));
}

async function byReason(selection: Selection): Promise<QualityReport["by_reason"]> {
  const counts = REASONS.map((reason) => `count(*) FILTER (faults & ${bitOf(reason)} > 0)`);
  const { trips } = await selection.row<{ trips: number[] }>(
    `SELECT [${counts.join()}] AS trips FROM ${selection.trips} WHERE status = ${QUARANTINED}`,
  );
  return REASONS.map((reason, at) => ({ reason, trips: trips[at] }))
    .filter(({ trips }) => trips > 0).sort((a, b) => b.trips - a.trips);
}

async function byDevice(
  selection: Selection,
): Promise<Shortlist<QualityReport["by_device"][number]>> {
  type Row = {
    device: string | null;
    vehicles: string[] | null;
    faulty: number;
    trips: number;
    total: number;
  };
  const isFaulty = `status = ${QUARANTINED}`;
  const rows = await selection.rows<Row>(
    `SELECT device, map_keys(histogram(vehicle) FILTER (${isFaulty})) AS vehicles,
      count(*) FILTER (${isFaulty}) AS faulty, count(*) AS trips, count(*) OVER () AS total
    FROM ${selection.trips} GROUP BY device, if(device IS NULL, vehicle, NULL) HAVING faulty > 0
    ORDER BY faulty DESC, trips, min((sheet::BIGINT << 32) + line) FILTER (${isFaulty})
    LIMIT ${MOST_ENTRIES}`,
  );
  const entries = rows.map(({ device, vehicles, faulty, trips }) => ({
    device,
    vehicle: vehicles && some(vehicles.sort(), MOST_VEHICLES),
    quarantined_trips: faulty,
    total_trips: trips,
  }));
  return shortlist(entries, rows[0]?.total ?? 0);
}

async function suspectedDuplicates(
  selection: Selection,
): Promise<Shortlist<QualityReport["suspected_duplicates"][number]>> {
  const valid = `(SELECT *, hash(digest_low, digest_high) AS digest FROM ${selection.trips}
    WHERE status = ${VALID})`;
  const inFile = "(sheet::BIGINT << 32) + line";
  // The most delayed come first: counting those twice does the most harm.
  const rows = await selection.rows<{ trips: TripPlace[]; total: number }>(`
    WITH worst AS (
      SELECT digest, max(delay) AS delay, min(${inFile}) AS place, count(*) OVER () AS total
      FROM ${valid} WHERE digest IN (SELECT digest FROM ${valid} GROUP BY 1 HAVING count(*) > 1)
      GROUP BY digest ORDER BY delay DESC, place DESC LIMIT ${MOST_ENTRIES}
    )
    SELECT min_by(${PLACE}, ${inFile}, ${MOST_TRIP_IDS}) AS trips, total
    FROM ${valid} JOIN worst USING (digest) GROUP BY worst.delay, place, total
    ORDER BY worst.delay DESC, place DESC`);
  const entries = rows.map(({ trips }) => ({
    trip_ids: trips.map((trip) => idOf(selection.dataset, trip)),
  }));
  return shortlist(entries, rows[0]?.total ?? 0);
}

async function policyNotes(
  selection: Selection,
): Promise<Shortlist<QualityReport["policy_notes"][number]>> {
  const { dataset } = selection;
  const ids = new Map(dataset.names.vehicle.map(({ id }) => [looseKey(id), id]));
  const watched = dataset.watch.flatMap(({ vehicle, question }) => {
    const id = ids.get(looseKey(vehicle));
    return id === undefined ? [] : [{ id, question }];
  });
  if (watched.length === 0) return { entries: [], total: 0 };
  const rows = await selection.rows<
    { id: string; valid: number; late: number; worst: TripPlace[] | null }
  >(
    `SELECT vehicle AS id, count(delay) AS valid, count(*) FILTER (delay > $threshold) AS late,
      list(${PLACE} ORDER BY ${WORST_FIRST}) FILTER (delay > $threshold)[:${MOST_TRIP_IDS}] AS worst
    FROM ${selection.trips} WHERE list_contains($watched, vehicle) GROUP BY vehicle`,
    { watched: watched.map(({ id }) => id) },
  );
  const entries = watched.flatMap(({ id, question }) =>
    rows.filter((row) => row.id === id).map(({ valid, late, worst }) => ({
      vehicle: id,
      valid_trips: valid,
      late_trips: late,
      late_trip_ids: (worst ?? []).map((trip) => idOf(dataset, trip)),
      question,
    }))
  );
  return shortlist(entries, entries.length);
}

function shortlist<Entry>(entries: Entry[], total: number): Shortlist<Entry> {
  return { entries: fitting(entries.slice(0, MOST_ENTRIES), SIDE_LIST_CHARACTERS), total };
}
