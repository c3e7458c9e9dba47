// Speed and memory of the server, as ratios within one run. Linux only: it reads /proc.
import * as fc from "fast-check";
import { median } from "../../lib/statistics.ts";
import { networkAsGtfs } from "../support/agency/full-timetable.ts";
import { NYC_CAPTURES, recordedFiles, RECORDINGS } from "../support/agency/recordings.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";
import { DATA_DIR, spawnHeadway, taskArguments } from "../support/headway.ts";
import { startAgency } from "../support/pretend-agency.ts";
import { drive, wireCall } from "./load.ts";
import { megabytes, report } from "./report.ts";

const ROUNDS = 5;
const ROUND_SECONDS = 2;
const SOAK_CALLS = 200_000;
const CAPTURE = "2026-01-20";
const BOARD = "get_station_predictions";
const TIMES_SQUARE = { city: "nyc", stationName: "Times Square" };

const { network } = await bundledNyc();
await using agency = await startAgency(
  RECORDINGS ? recordedFiles(CAPTURE) : { "/mta/gtfs_subway.zip": networkAsGtfs(network) },
);
const settings = { ...agency.settings, ...RECORDINGS && { FREEZE_TIME: NYC_CAPTURES[CAPTURE] } };
// Each starts with nothing stored.
const headway = () =>
  spawnHeadway({ ...settings, DATA_DIR: Deno.makeTempDirSync({ dir: DATA_DIR }) });
const reference = (kind) =>
  spawnHeadway(settings, [
    ...taskArguments("start").slice(0, -2),
    "tests/bench/reference-server.ts",
    kind,
  ]);

const ids = network.stations.map(({ id }) => id);
const mainland = network.stations.filter(({ calls }) =>
  calls.every(({ pattern }) => pattern.line.id !== "SI")
);
const pairs =
  (await fc.sample(fc.tuple(fc.constantFrom(...mainland), fc.constantFrom(...mainland)), {
    numRuns: 2000,
    seed: 1,
    unbiased: true,
  }))
    .filter(([from, to]) => from.complex !== to.complex).map(([from, to]) => ({
      city: "nyc",
      from: from.id,
      to: to.id,
    }));
// Padding makes each call of a round a different question, so that no cache of answers could help.
const boards = Array.from(
  { length: 20 },
  (_, spaces) =>
    ids.map((id) => wireCall(BOARD, { city: "nyc", stationName: id + " ".repeat(spaces) })),
).flat();
const plans = pairs.map((pair) => wireCall("plan_trip", pair));

/** Loads both cities and waits for New York's timetable to be renewed, timing boards meanwhile. */
async function settle(server) {
  await server.call(BOARD, { city: "dc", stationName: "Metro Center" });
  let slowest = 0;
  for (let tries = 0, isRenewed = false; !isRenewed && tries < 3000; tries++) {
    const start = performance.now();
    await server.call(BOARD, TIMES_SQUARE);
    if (tries > 0) slowest = Math.max(slowest, performance.now() - start);
    const { feeds } = await (await fetch(`${server.url}/health`)).json();
    isRenewed = feeds.some(({ name, lastSuccess }) =>
      name === "the MTA's timetable" && lastSuccess
    );
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return slowest;
}

async function rates() {
  await using ours = await headway();
  await using empty = await reference("empty");
  await using bare = await reference("bare");
  await using plain = await reference("plain");
  await settle(ours);
  const loads = {
    boards: [ours, boards],
    empty: [empty, boards],
    bare: [bare, boards],
    plans: [ours, plans],
    plain: [plain, boards],
  };
  const rounds = [];
  // The loads take turns, so that a busy moment on the machine spoils one round and not one server.
  for (let round = 0; round <= ROUNDS; round++) {
    const figures = {};
    for (const [name, [server, calls]] of Object.entries(loads)) {
      const { rate, errorShare } = await drive(server.port, calls, { seconds: ROUND_SECONDS });
      if (errorShare > 0.02) {
        throw new Error(`${name}: ${Math.round(errorShare * 100)}% of the replies were errors`);
      }
      figures[name] = rate;
    }
    if (round > 0) rounds.push(figures);
  }
  for (
    const [measure, a, b, target] of [
      ["Boards, no question repeated, against an empty tool", "boards", "empty", 0.5],
      ["Boards against an empty handler, without registerTool", "boards", "bare"],
      ["Boards against a plain server", "boards", "plain", 25],
      ["Plans against boards", "plans", "boards", 0.25],
    ]
  ) {
    const ratio = median(rounds.map((round) => round[a] / round[b]));
    const [first, second] = [a, b].map((name) =>
      Math.round(median(rounds.map((round) => round[name])))
    );
    report(
      measure,
      `${ratio.toFixed(2)} times, ${first} and ${second} a second`,
      target && `${target} or more`,
      ratio >= target,
    );
  }
}

async function starts() {
  const times = { ours: [], empty: [] };
  for (let round = 0; round < 2 * ROUNDS; round++) {
    for (const [name, spawn] of [["ours", headway], ["empty", () => reference("empty")]]) {
      const start = performance.now();
      await using server = await spawn();
      const { result } = await server.rpc("tools/call", { name: BOARD, arguments: TIMES_SQUARE });
      if (!result.structuredContent) throw new Error(result.content[0].text);
      times[name].push(performance.now() - start);
    }
  }
  const [ours, empty] = [times.ours, times.empty].map((list) => Math.round(median(list)));
  report(
    "Start to first answer",
    `${(ours / empty).toFixed(2)} times, ${ours} and ${empty} ms`,
    "1.6 or less",
    ours <= 1.6 * empty,
  );
}

async function crowd() {
  await using server = await headway();
  agency.requests.length = 0;
  await Promise.all(Array.from({ length: 1000 }, () => server.call(BOARD, TIMES_SQUARE)));
  const fetches = agency.requests.filter((path) => path.includes("%2F"));
  const feeds = new Set(fetches).size;
  report(
    "Fetches for 1,000 callers at once",
    `${fetches.length} for ${feeds} feeds`,
    "one a feed",
    fetches.length === feeds,
  );
}

async function memory() {
  await using server = await headway();
  const slowest = await settle(server);
  for (const city of ["nyc", "dc"]) await server.call("get_line_status", { city });
  const [loaded, peak] = [megabytes(server, "VmRSS"), megabytes(server, "VmHWM")];
  report("Memory with both cities loaded", `${loaded} MB`, "250 MB", loaded <= 250);
  report("Peak while compiling both timetables", `${peak} MB`, "450 MB", peak <= 450);
  report("Slowest board while a timetable was renewed", `${Math.round(slowest)} ms`);

  const mixed = pairs.flatMap((pair, index) => [
    wireCall(BOARD, { city: "nyc", stationName: pair.from }, { legacy: index % 2 === 0 }),
    wireCall(BOARD, { city: "dc", stationName: "Metro Center" }),
    wireCall(
      "plan_trip",
      index % 10 ? pair : { ...pair, departAt: `2026-09-15T${10 + index / 10 % 12}:00` },
    ),
    wireCall("search_stations", {
      city: "nyc",
      query: `${network.stations[index % ids.length].name} ${index % 7 || ""}`,
    }),
    wireCall(BOARD, { city: "nyc", stationName: `nowhere ${index}` }),
    wireCall("get_incidents", { city: "nyc", station: pair.to }),
    wireCall("find_nearby", { city: "nyc", place: pair.to }),
    wireCall("route_otp_summary", { route: "12", late_threshold_min: index % 30 }),
  ]);
  const sizes = [];
  for (let part = 0; part < 10; part++) {
    await drive(server.port, mixed, { count: SOAK_CALLS / 10 });
    sizes.push(megabytes(server, "VmRSS"));
  }
  // The heap's size swings between collections, so the halves' highest sizes are compared.
  const [early, late] = [sizes.slice(0, 5), sizes.slice(5)].map((half) => Math.max(...half));
  report(
    "Memory over 200,000 mixed calls",
    `${sizes.join(", ")} MB`,
    "flat",
    late <= 1.1 * early,
  );
}

console.log(
  RECORDINGS
    ? "Feeds: recorded."
    : "Feeds: generated, New York's at full size and Washington's small.",
);
const parts = { rates, starts, crowd, memory };
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(parts)) await parts[name]();
