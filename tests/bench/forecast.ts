// deno task bench forecast: asks at the three captured moments of 2025-10-02, with earlier days only as
// history, and sets the answers against that day's own file. With `other-days`, it asks at random moments
// of the four weeks after, from rebuilt feeds. FORECAST_DATA_DIR keeps the imported days.
import { join } from "node:path";
import bindings from "gtfs-realtime-bindings";
import { formatDay, parseDay } from "../../domain/calendar-day.ts";
import { BUCKETS } from "../../history/prediction-accuracy.ts";
import { HOUR } from "../../lib/clock.ts";
import { percentile, sum } from "../../lib/statistics.ts";
import { mtaPath } from "../support/agency/mta.ts";
import { recording, RECORDINGS } from "../support/agency/recordings.ts";
import { baseSettings, ROOT, spawnHeadway, taskArguments } from "../support/headway.ts";
import { seeded } from "../support/history.ts";
import { startAgency } from "../support/pretend-agency.ts";
import { plainDuckDb, shell } from "./history-speed.ts";
import { drive, wireCall } from "./load.ts";
import { rebuiltFeeds, usualRuns } from "./rebuilt-feeds.ts";
import { report } from "./report.ts";

if (!RECORDINGS) {
  console.log("     Forecasts: skipped, since RECORDINGS_DIR is not set");
  Deno.exit();
}
const MOMENTS = {
  "14:20:45": ["gtfs-ace", "gtfs-bdfm", "gtfs-g", "gtfs-jz", "gtfs-l", "gtfs-si"],
  "13:52:40": ["gtfs-nqrw"],
  "23:38:25": ["gtfs"],
};
const TIMED_AT = "2025-10-02T23:38:25Z";
const REBUILT_MOMENTS = 8;
const MONDAY = "2025-10-06";
/** For each kind: its days of the week from Monday, and its hours by New York's clock. */
const KINDS = {
  "Weekdays": { days: [0, 1, 2, 3, 4], from: 6, to: 22 },
  "Weekends": { days: [5, 6], from: 7, to: 22 },
  "Nights": { days: [0, 1, 2, 3, 4, 5], from: 22, to: 28 },
};
const PLANS = 600;
const WORST_MISS_SECONDS = 600;
const daily = (day) => join(RECORDINGS, `history/daily/subwaydatanyc_${day}_csv.tar.xz`);
const scratch = await Deno.makeTempDir();
const dataDir = Deno.env.get("FORECAST_DATA_DIR") ?? join(scratch, "data");
const mean = (values) => sum(values.map(Number)) / values.length;
const instant = (text) => Date.parse(text) / 1000;

async function importEarlierDays() {
  if (await Deno.stat(join(dataDir, "history")).catch(() => false)) return;
  const days = join(scratch, "days");
  await shell(
    'mkdir "$1" && cp "$2"/* "$3" "$1"',
    days,
    join(RECORDINGS, "history/september"),
    daily("2025-10-01"),
  );
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: [...taskArguments("import"), "nyc", days],
    cwd: ROOT,
    env: { ...baseSettings(1), KV_PATH: ":memory:", DATA_DIR: dataDir },
    stderr: "null",
  }).spawn().status;
  if (!success) throw new Error("The import failed");
}

/**
 * By "TRIP STATION". On the lettered lines but the L, the file has departures, and trains came a minute
 * sooner. A trip that is in it from two nights, as two trips or as one, is left out.
 */
async function realCalls(day) {
  await shell('tar -xJf "$1" -C "$2"', daily(day), scratch);
  const read = await (await plainDuckDb()).runAndReadAll(`
    SELECT trip_id AS trip, rtrim(route_id, 'X') AS line, stop_id AS platform, stop_id[:-2] AS station,
      (coalesce(arrival_time, departure_time) - if(regexp_matches(route_id, '^([1-7]|GS|L)'), 0, 60))::DOUBLE AS came,
      coalesce(departure_time, arrival_time)::DOUBLE AS left
    FROM read_csv('${scratch}/*${day}_stop_times.csv') AS stops JOIN read_csv('${scratch}/*${day}_trips.csv', all_varchar = true) USING (trip_uid)
    WHERE coalesce(arrival_time, departure_time) <= stops.marked_past + 120
    WINDOW run AS (PARTITION BY trip_id)
    QUALIFY count(DISTINCT trip_uid) OVER run = 1 AND max(came) OVER run - min(came) OVER run < ${
    12 * HOUR
  }
    ORDER BY ALL`);
  return new Map(read.getRowObjects().map((call) => [`${call.trip} ${call.station}`, call]));
}

/** The captured trips' ids, by "STATION TIME". */
function capturedTrips(bodies) {
  const calls = bodies.flatMap((body) => bindings.transit_realtime.FeedMessage.decode(body).entity)
    .flatMap(({ tripUpdate }) =>
      tripUpdate?.stopTimeUpdate.flatMap(({ stopId, arrival, departure }) =>
        [arrival, departure].filter(Boolean).map(({ time }) => ({
          key: `${stopId.slice(0, -1)} ${time}`,
          id: tripUpdate.trip.tripId,
        }))
      ) ?? []
    );
  return new Map(
    [...Map.groupBy(calls, ({ key }) => key)].filter(([, alike]) =>
      alike.every(({ id }) => id === alike[0].id)
    ).map(([key, [{ id }]]) => [key, id]),
  );
}

async function askAt(now, files, real, found) {
  const trips = capturedTrips(Object.values(files));
  const stations = [...new Set([...trips.keys()].map((key) => key.split(" ")[0]))];
  await using agency = await startAgency(files);
  agency.fault = (path) => /nyct%2Fgtfs/.test(path) && !files[path] ? { status: 503 } : undefined;
  const settings = { ...agency.settings, FREEZE_TIME: now };
  await using headway = await spawnHeadway({ ...settings, DATA_DIR: dataDir });
  const ask = (tool, args) => headway.call(tool, { city: "nyc", ...args }).catch(() => undefined);
  const board = async (stationName) =>
    (await ask("get_station_predictions", { stationName, limit: 10 }))?.predictions ?? [];
  for (
    let tries = 0;
    tries < 600 && !(await board(stations[tries % 20])).some(({ likely }) => likely);
    tries++
  ) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  for (const station of stations) {
    for (const { stopId, arrivalTime, likely, tracked } of await board(station)) {
      const agency = instant(arrivalTime);
      const { came } =
        stopId.startsWith(station) && real.get(`${trips.get(`${station} ${agency}`)} ${station}`) ||
        {};
      if (!likely || !(came > instant(now)) || agency >= instant(now) + 1800) continue;
      found[tracked ? "boards" : "unstarted"].push({
        wait: came - instant(now),
        came,
        agency,
        likely,
      });
    }
  }
  const ridden = (leg) => {
    const trip = leg?.tracked && trips.get(`${leg.from.id} ${instant(leg.departure)}`);
    const [on, off] = trip ? [leg.from, leg.to].map(({ id }) => real.get(`${trip} ${id}`)) : [];
    return on && off && { on, off };
  };
  const random = seeded(2);
  const anywhere = () => stations[Math.floor(random() * stations.length)];
  for (let plan = 0; plan < PLANS; plan++) {
    for (
      const { legs, arrival, likelyArrival: likely }
        of (await ask("plan_trip", { from: anywhere(), to: anywhere() }))?.itineraries ?? []
    ) {
      const rides = legs.filter(({ mode }) => mode === "ride");
      const [first, second] = rides.map(ridden);
      if (!first || legs[0] !== rides[0] || rides.length > 1 && !second) continue;
      const walk = legs[1]?.mode === "walk"
        ? instant(legs[1].arrival) - instant(legs[1].departure)
        : 0;
      const ready = first.off.came + walk;
      const key = [now, first.off.trip, first.off.station, second?.on.trip].join();
      if (second && rides[1].chancePct) {
        found.changes.set(key, {
          isMade: second.on.left >= ready,
          chance: rides[1].chancePct / 100,
        });
      }
      if (!likely || legs.at(-1) !== rides[second ? 1 : 0]) continue;
      const came = !second
        ? first.off.came
        : second.on.left >= ready
        ? second.off.came
        : byNextTrain(real, second, ready);
      if (came) {
        found[second ? "changing" : "direct"].set(key + legs.at(-1).to.id, {
          came,
          agency: instant(arrival),
          likely,
        });
      }
    }
  }
  if (now === TIMED_AT) {
    await timeBoards(headway, { ...settings, DATA_DIR: join(scratch, "empty") }, stations);
  }
}

function byNextTrain(real, { on, off }, ready) {
  const arrivals = [...real.values()].filter(({ line, station, left }) =>
    line === on.line && station === on.station && left >= ready
  )
    .map(({ trip, left }) => ({ left, came: real.get(`${trip} ${off.station}`)?.came })).filter((
      { left, came },
    ) => came > left);
  return arrivals.sort((a, b) => a.left - b.left)[0]?.came;
}

async function timeBoards(ranged, settings, stations) {
  await using plain = await spawnHeadway(settings);
  const calls = stations.slice(0, 100).map((stationName) =>
    wireCall("get_station_predictions", { city: "nyc", stationName })
  );
  const ratios = [];
  for (let round = 0; round < 12; round++) {
    const without = await drive(plain.port, calls, { seconds: 2 });
    ratios.push(without.rate / (await drive(ranged.port, calls, { seconds: 2 })).rate);
  }
  const ratio = percentile(ratios.slice(1).sort(), 0.5);
  report("A board with ranges, against one without", ratio.toFixed(2), "under 1.25", ratio < 1.25);
}

/** The interval score: a range's width, and ten times any miss. The flat range is chosen with hindsight. */
function reportRanges(name, rows, hasTargets) {
  const score = (from, to, came) =>
    to - from + 10 * Math.min(WORST_MISS_SECONDS, Math.max(0, from - came, came - to));
  const errors = rows.map(({ came, agency }) => came - agency).sort((a, b) => a - b);
  const flat = mean(
    errors.map((error) => score(percentile(errors, 0.1), percentile(errors, 0.9), error)),
  );
  const ratio =
    mean(rows.map(({ likely, came }) => score(instant(likely.from), instant(likely.to), came))) /
    flat;
  const held = 100 *
    mean(
      rows.map(({ likely, came }) => came >= instant(likely.from) && came <= instant(likely.to)),
    );
  const later = 100 * mean(rows.map(({ likely, came }) => came > instant(likely.to)));
  report(
    `${name}: the range held`,
    `${held.toFixed(1)}% of ${rows.length}, and ${later.toFixed(1)}% came after it`,
    hasTargets && "72% to 88%",
    held >= 72 && held <= 88,
  );
  report(
    `${name}: interval score, against the best flat range`,
    ratio.toFixed(3),
    hasTargets && "under 0.88",
    ratio < 0.88,
  );
}

function reportExpected(rows) {
  const [theirs, ours] = [({ agency }) => agency, ({ likely }) => instant(likely.expected)].map((
    said,
  ) => ({
    error: mean(rows.map((row) => Math.min(WORST_MISS_SECONDS, Math.abs(row.came - said(row))))),
    score: 100 *
      mean(
        BUCKETS.map(({ from, to, early, late }) =>
          mean(
            rows.filter(({ wait }) => wait >= from && wait < to).map((row) =>
              row.came - said(row) >= -early && row.came - said(row) <= late
            ),
          )
        ),
      ),
  }));
  report(
    "expected: ETA Accuracy Benchmark",
    ours.score.toFixed(1),
    `over the agency's ${theirs.score.toFixed(1)}`,
    ours.score > theirs.score,
  );
  report(
    "expected: mean error, s",
    ours.error.toFixed(1),
    `under the agency's ${theirs.error.toFixed(1)}`,
    ours.error < theirs.error,
  );
}

function reportAll(title, found, hasTargets) {
  console.log(`     ${title}`);
  reportRanges("Boards", found.boards, hasTargets);
  if (hasTargets) {
    reportExpected(found.boards);
    reportRanges("Trains not yet under way", found.unstarted);
  }
  reportRanges("One ride", [...found.direct.values()]);
  reportRanges("Two rides", [...found.changing.values()]);
  const changes = [...found.changes.values()];
  const rate = mean(changes.map(({ isMade }) => isMade));
  const brier = mean(changes.map(({ isMade, chance }) => (chance - isMade) ** 2)) /
    (rate * (1 - rate));
  report(
    "Changes",
    `${(100 * rate).toFixed(0)}% of ${changes.length} made, ${
      (100 * mean(changes.map(({ chance }) => chance))).toFixed(0)
    }% promised`,
  );
  report(
    "chancePct: Brier score, against the base rate's",
    brier.toFixed(3),
    hasTargets && "under 1",
    brier < 1,
  );
}

const nothingFound = () => ({
  boards: [],
  unstarted: [],
  direct: new Map(),
  changing: new Map(),
  changes: new Map(),
});

async function askOfCaptures() {
  const [real, found] = [await realCalls("2025-10-02"), nothingFound()];
  for (const [time, names] of Object.entries(MOMENTS)) {
    const files = Object.fromEntries(
      names.map((name) => [mtaPath(name), recording(`nyc/2025-10-02/${name}.pb`)]),
    );
    await askAt(`2025-10-02T${time}Z`, files, real, found);
  }
  reportAll("The captures of 2025-10-02", found, true);
}

async function askOfOtherDays() {
  const usual = usualRuns(await realCalls("2025-10-01"));
  const random = seeded(7);
  const below = (count) => Math.floor(random() * count);
  for (const [kind, { days, from, to }] of Object.entries(KINDS)) {
    const found = nothingFound();
    for (let moment = 0; moment < REBUILT_MOMENTS; moment++) {
      const day = parseDay(MONDAY) + 7 * below(4) + days[below(days.length)];
      const now = instant(`${formatDay(day)}T00:00-04:00`) + from * HOUR +
        below((to - from) * HOUR);
      const real = await realCalls(formatDay(day));
      await askAt(new Date(now * 1000).toISOString(), rebuiltFeeds(real, usual, now), real, found);
    }
    reportAll(kind, found, false);
  }
}

try {
  await importEarlierDays();
  await (Deno.args.includes("other-days") ? askOfOtherDays() : askOfCaptures());
} finally {
  await Deno.remove(scratch, { recursive: true });
}
