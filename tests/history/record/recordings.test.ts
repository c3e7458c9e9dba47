// Prints the figures in docs/recording.md. Each is one signal of a feed against another.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import bindings from "gtfs-realtime-bindings";
import { bostonHour } from "../../support/agency/boston-hour.ts";
import { recording, RECORDINGS } from "../../support/agency/recordings.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { recordingBench } from "../../support/recorder.ts";

const { FeedMessage } = bindings.transit_realtime;
const options = { ignore: !RECORDINGS };
const share = (part, whole) => Math.round(1000 * part.length / whole.length) / 10;

/** Leaves out the ends of trips, where a train stands for other reasons than a call. */
function compare(name, visits, standing, isEnd) {
  const timed = visits.filter(({ time_source, stop_id }) => time_source && !isEnd(stop_id));
  const stood = standing.filter(({ stopId }) => !isEnd(stopId));
  const [visitsAt, stoodAt] = [
    Map.groupBy(timed, ({ stop_id }) => stop_id),
    Map.groupBy(stood, ({ stopId }) => stopId),
  ];
  const found = (within) =>
    stood.filter(({ stopId, since }) =>
      visitsAt.get(stopId)?.some((visit) => Math.abs(visit.actual_arrival_time - since) <= within)
    );
  const unseen = timed.filter(({ stop_id, actual_arrival_time }) =>
    !stoodAt.get(stop_id)?.some(({ since }) => Math.abs(actual_arrival_time - since) <= 180)
  );
  const figures = {
    stood: stood.length,
    timed: timed.length,
    within30: share(found(30), stood),
    within120: share(found(120), stood),
    unseen: share(unseen, timed),
  };
  console.log(name, JSON.stringify(figures));
  return figures;
}

function rawSnapshots(line) {
  const folder = Deno.makeTempDirSync();
  const input = recording(`history/raw/${line}_20240421_1854.tar.xz`);
  execFileSync("tar", ["-xJ", "--strip-components=1", "-C", folder], { input, env: {} });
  const names = [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
  const snapshots = names.map((name) => [name, Deno.readFileSync(`${folder}/${name}`)]);
  Deno.removeSync(folder, { recursive: true });
  return snapshots;
}

function firstStanding(snapshots) {
  const first = new Map();
  for (const [, body] of snapshots) {
    const { header, entity } = FeedMessage.decode(body);
    for (const { vehicle } of entity.filter(({ vehicle }) => vehicle?.currentStatus === 1)) {
      const [key, since] = [vehicle.trip.tripId + vehicle.stopId, +vehicle.timestamp];
      const isCurrent = since <= +header.timestamp && since > header.timestamp - 120;
      if (isCurrent && !first.has(key)) first.set(key, { stopId: vehicle.stopId, since });
    }
  }
  return [...first.values()];
}

function withoutPositions([name, body]) {
  const message = FeedMessage.decode(body);
  message.entity = message.entity.filter(({ vehicle }) => !vehicle);
  return [name, FeedMessage.encode(message).finish()];
}

for (const line of ["G", "L", "SI"]) {
  Deno.test(
    `twelve hours of the ${line} give the stops at which its trains stood`,
    options,
    async () => {
      const snapshots = rawSnapshots(line);
      const standing = firstStanding(snapshots);
      const measure = async (name, files) => {
        await using bench = await recordingBench({ city: "nyc" });
        await bench.replay(files);
        const { visits, heard } = await bench.read(line);
        const isEnd = (stopId) => /^(G22|F27|L01|L10|L29|S09|S31)/.test(stopId);
        return { visits, heard, ...compare(`${line}, ${name}`, visits, standing, isEnd) };
      };
      const whole = await measure("every 30 s", snapshots);
      assert.ok(whole.within30 >= 97 && whole.unseen <= 4);
      assert.equal(whole.heard.length, line === "L" ? 1 : 2, "the G and SI froze once");
      const ends = whole.visits.filter(({ is_last_stop }) => is_last_stop);
      console.log(
        `${line}: ${ends.filter((end) => end.time_source).length} of ${ends.length} ends`,
      );
      const halved = await measure("every 60 s", snapshots.filter((_, index) => index % 2));
      assert.ok(halved.within120 >= 95);
      const predicted = await measure("predictions alone", snapshots.map(withoutPositions));
      assert.ok(predicted.within120 >= 80 && predicted.unseen <= 12);
    },
  );
}

Deno.test("an hour of Boston gives the stops at which its trains stood", options, async () => {
  const { timetable, tripUpdates, positions, standing, stationOf } = await bostonHour(30);
  const ENDS =
    /alfcl|asmnl|brntn|ogmnl|forhl|wondl|bomnl|matt|lake|clmnl|river|hsmnl|unsqu|mdftf|gover/;
  const isEnd = (stopId) => ENDS.test(stationOf.get(stopId));
  for (const files of [[...tripUpdates, ...positions], tripUpdates]) {
    await using bench = await recordingBench({ files: { [RIVERTON.timetable]: timetable } });
    const tally = await bench.replay(files);
    const { visits, heard } = await bench.read("Red");
    console.log(tally.describe().join("\n"));
    assert.equal(heard.length, 1);
    const isWithin = (time) => time > heard[0].from + 60 && time < heard[0].to - 60;
    const figures = compare(
      `Boston, ${files === tripUpdates ? "predictions alone" : "every 30 s"}`,
      visits.filter(({ actual_arrival_time }) => isWithin(actual_arrival_time)),
      standing.filter(({ since }) => isWithin(since)),
      isEnd,
    );
    assert.ok(figures.within120 >= 90 && figures.unseen <= 12);
  }
});
