// Asks when to leave on each day, then rides that day's trains, read straight from the archives.
import { TimeZone } from "../../domain/time-zone.ts";
import { percentile } from "../../lib/statistics.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";
import { seeded } from "../support/history.ts";
import { plainDuckDb, shell } from "./history-speed.ts";
import { report } from "./report.ts";

const COMMUTES = Number(Deno.env.get("COMMUTES") ?? 20);
const SEED = Number(Deno.env.get("SEED") ?? 1);
const DAYTIME = ["08:00", "09:00", "13:00", "18:00", "22:00"];
/** `daysBefore` like days come before the first that is tried. Weekends are few, so they get more commutes. */
const KINDS = {
  Weekdays: { clocks: DAYTIME, isWeekend: false, daysBefore: 11, commutes: COMMUTES },
  Dawn: {
    clocks: ["05:30", "06:00", "06:30"],
    isWeekend: false,
    daysBefore: 11,
    commutes: COMMUTES,
  },
  Weekends: { clocks: DAYTIME, isWeekend: true, daysBefore: 10, commutes: 8 * COMMUTES },
};
/** The plain rule pools 19 deadlines, five minutes apart. */
const POOLED_SECONDS = Array.from({ length: 19 }, (_, step) => (step - 9) * 300);
const zone = new TimeZone("America/New_York");

const dateOf = (archive) => /(\d{4}-\d\d-\d\d)_csv/.exec(archive)[1];

async function loadCalls(archives, scratch) {
  const duckdb = await plainDuckDb();
  await duckdb.run(
    "CREATE TABLE calls (trip UBIGINT, line TEXT, station TEXT, arrives INT, leaves INT)",
  );
  for (const archive of archives) {
    await shell('rm -f "$2"/*.csv && tar -xJf "$1" -C "$2"', archive, scratch);
    await duckdb.run(`INSERT INTO calls
      WITH listed AS (
        SELECT trip_uid, route_id, stop_id, coalesce(arrival_time, departure_time) AS arrives,
          coalesce(departure_time, arrival_time) AS leaves, coalesce(stops.marked_past, 9e9) AS gone, place,
          arrives <= gone + 120 AS was_due
        FROM (SELECT *, row_number() OVER () AS place FROM read_csv('${scratch}/*_stop_times.csv')) AS stops
        JOIN read_csv('${scratch}/*_trips.csv', all_varchar = true) USING (trip_uid)
      )
      SELECT hash(trip_uid), replace(rtrim(route_id, 'X'), 'SS', 'SI'), stop_id[:-2],
        if(was_due, arrives, gone), if(was_due, leaves, gone)
      FROM listed WHERE arrives IS NOT NULL
      -- A stop that left early was made if it left alone, and in running order.
      QUALIFY was_due OR count(*) OVER (PARTITION BY trip_uid, gone) = 1
        AND last_value(if(was_due, gone, NULL) IGNORE NULLS) OVER (PARTITION BY trip_uid ORDER BY place) < gone
        AND last_value(if(was_due, gone, NULL) IGNORE NULLS) OVER (PARTITION BY trip_uid ORDER BY place DESC) > gone`);
  }
  const known = new Map();
  return async ({ lines, from, to }) => {
    const sql = `SELECT to_json(list([a.leaves, b.arrives] ORDER BY a.leaves))
      FROM calls AS a JOIN calls AS b USING (trip)
      WHERE a.station = '${from.id}' AND b.station = '${to.id}' AND b.arrives > a.leaves
        AND a.line IN (${lines.map((line) => `'${line}'`)})`;
    if (!known.has(sql)) {
      known.set(sql, JSON.parse((await duckdb.runAndReadAll(sql)).getRows()[0][0]));
    }
    return known.get(sql);
  };
}

function firstRide(rides, time) {
  let [low, high] = [0, rides.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rides[middle][0] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function arrivalOf(legs, time) {
  return legs.reduce(
    (at, { rides, changeSeconds }) => rides[firstRide(rides, at + changeSeconds)]?.[1] ?? Infinity,
    time,
  );
}

/** How long before a deadline the last train that was in time left. */
function leadOf(legs, deadline) {
  const { rides } = legs[0];
  let at = firstRide(rides, deadline) - 1;
  while (at >= 0 && arrivalOf(legs, rides[at][0]) > deadline) at--;
  return Math.min(deadline - (rides[at]?.[0] ?? 0), 3 * 3600);
}

/** Seeded pairs of stations 3 to 15 km apart, each at one time of day. */
async function commutes({ clocks, commutes: count }) {
  const random = seeded(SEED);
  const { stations } = (await bundledNyc()).network;
  const pick = () => stations[Math.floor(random() * stations.length)];
  const chosen = [];
  while (chosen.length < count) {
    const [from, to] = [pick(), pick()];
    const km = 111 * Math.hypot(from.lat - to.lat, 0.76 * (from.lon - to.lon));
    const isOneSystem = /^S[123]|^S09/.test(from.id) === /^S[123]|^S09/.test(to.id);
    if (km < 3 || km > 15 || !isOneSystem) continue;
    chosen.push({ from: from.id, to: to.id, clock: clocks[chosen.length % clocks.length] });
  }
  return chosen;
}

export async function backTest(headway, archives, scratch) {
  const ridesOf = await loadCalls(archives, scratch);
  for (const [name, kind] of Object.entries(KINDS)) {
    console.log(`     ${name}`);
    const dates = archives.map(dateOf).filter((date) =>
      (new Date(date).getUTCDay() % 6 === 0) === kind.isWeekend
    );
    await tryDays(headway, ridesOf, dates, kind);
  }
}

async function tryDays(headway, ridesOf, dates, kind) {
  let closed = 0;
  const trials = [];
  const refusals = [];
  const all = await commutes(kind);
  for (const [index, date] of [...dates.entries()].slice(kind.daysBefore)) {
    for (const { from, to, clock } of all) {
      for (const confidence of [0.95, 0.8]) {
        const args = { city: "nyc", from, to, confidence, arriveBy: `${date}T${clock}` };
        const { result } = await headway.rpc("tools/call", {
          name: "when_to_leave",
          arguments: args,
        });
        if (result.isError) {
          refusals.push(`${from} to ${to}, ${args.arriveBy}: ${result.content[0].text}`);
          continue;
        }
        const { route, leaveBy, walkMinutes, allowMinutes } = result.structuredContent;
        const legs = [];
        for (const leg of route) legs.push({ ...leg, rides: await ridesOf(leg) });
        const walk = 60 * (walkMinutes.before + walkMinutes.after);
        const deadlineOn = (day) => zone.parse(`${day}T${clock}`) - 60 * walkMinutes.after;
        const leads = dates.slice(Math.max(index - 40, 0), index).flatMap((day) =>
          POOLED_SECONDS.map((apart) => leadOf(legs, deadlineOn(day) + apart))
        );
        const start = zone.parse(leaveBy) + 60 * walkMinutes.before;
        // The past has no notices, which on the day would have told of planned work.
        const isClosed = legs.some(({ rides }) =>
          !(rides[firstRide(rides, start - 5400)]?.[0] < deadlineOn(date) + 5400)
        );
        if (isClosed) {
          closed++;
          continue;
        }
        trials.push({
          commute: `${from} ${to} ${clock}`,
          confidence,
          daysBefore: index,
          rides: route.length,
          held: arrivalOf(legs, start) <= deadlineOn(date),
          // Such a night has planned work that ends by morning, which a notice would have told of.
          hasNightWork: legs.some(({ rides }) =>
            rides.slice(firstRide(rides, start), firstRide(rides, deadlineOn(date)) + 1).some((
              [leaves],
            ) => leaves - (rides[firstRide(rides, leaves) - 1]?.[0] ?? 0) >= 3 * 3600)
          ),
          minutes: allowMinutes,
          plainMinutes: (percentile(leads.sort((a, b) => a - b), 0.97) + walk) / 60,
        });
      }
    }
  }
  summarize(trials);
  report("Left out, since nothing ran that way for hours on the day", `${closed}`);
  report("Refused", `${refusals.length}${refusals.length ? `, such as ${refusals[0]}` : ""}`);
}

function summarize(trials) {
  const mean = (some, field) => some.reduce((sum, trial) => sum + trial[field], 0) / some.length;
  const held = (some) => `${(100 * mean(some, "held")).toFixed(1)}% of ${some.length}`;
  const [sure, likely] = [0.95, 0.8].map((wanted) =>
    trials.filter((one) => one.confidence === wanted)
  );
  report("95% held", held(sure), "94% or more", mean(sure, "held") >= 0.94);
  report("80% held", held(likely), "77% to 89%", Math.abs(mean(likely, "held") - 0.83) <= 0.06);
  const [ours, plain] = [mean(sure, "minutes"), mean(sure, "plainMinutes")];
  report(
    "Its allowance against the pooled 97th percentile",
    `${(ours / plain).toFixed(3)} times (${ours.toFixed(1)} and ${plain.toFixed(1)} min)`,
    "1.05 or less",
    ours <= 1.05 * plain,
  );
  report("95% on under 20 days of history", held(sure.filter(({ daysBefore }) => daysBefore < 20)));
  report(
    "95% where no leg had gone 3 hours without a train",
    held(sure.filter(({ hasNightWork }) => !hasNightWork)),
  );
  report("95% with a change", held(sure.filter(({ rides }) => rides > 1)));
  const [worst] = [...Map.groupBy(sure, ({ commute }) => commute).values()]
    .sort((a, b) => mean(a, "held") - mean(b, "held"));
  report(`95% on the worst commute, ${worst[0].commute}`, held(worst));
}
