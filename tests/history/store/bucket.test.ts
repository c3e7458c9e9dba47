import assert from "node:assert/strict";
import { join } from "node:path";
import { Bucket } from "../../../db/bucket.ts";
import { Engine } from "../../../db/engine.ts";
import { HistoryStore } from "../../../history/store/history-store.ts";
import { freePort } from "../../support/headway.ts";
import { DAY_ONE, NOON, recordRiverton, visit, ZONE } from "../../support/history.ts";
import { startAgency, startWithAgency } from "../../support/pretend-agency.ts";
import { hurryTimers } from "../../support/timers.ts";

const RCLONE = Deno.env.get("RCLONE") ?? "rclone";
const { success: hasS3 } = await new Deno.Command("sh", {
  args: ["-c", '"$0" serve s3 --help | grep -q auth-key', RCLONE],
}).output();
/** Without rclone these tests are skipped, except in CI, where they fail. */
const needsS3 = { ignore: !hasS3 && !Deno.env.get("CI") };
const KEY = { accessKeyId: "headway", secretAccessKey: "a-secret-for-tests", region: "us-east-1" };

/** rclone's S3 server, which checks signatures. `faulty` is a fetch that fails when told to. */
async function startS3() {
  assert.ok(hasS3, "rclone 1.65 or later is not on PATH. Install it or set RCLONE.");
  const root = await Deno.makeTempDir();
  await Deno.mkdir(join(root, "served/trains"), { recursive: true });
  const address = `127.0.0.1:${freePort()}`;
  const child = new Deno.Command(RCLONE, {
    args: [
      "serve",
      "s3",
      join(root, "served"),
      "--addr",
      address,
      "--config",
      "",
      "--auth-key",
      `${KEY.accessKeyId},${KEY.secretAccessKey}`,
    ],
    stdout: "null",
    stderr: "null",
  }).spawn();
  const isUp = () =>
    fetch(`http://${address}`).then((reply) => reply.body.cancel().then(() => true), () => false);
  while (!await isUp()) await new Promise((resolve) => setTimeout(resolve, 50));
  const s3 = {
    url: `http://${address}/trains/my%20history/`,
    root,
    requests: [],
    fails: (_request) => false,
    faulty(request, init) {
      s3.requests.push(`${request.method} ${request.url}`);
      return s3.fails(request)
        ? Promise.resolve(new Response("", { status: 503 }))
        : fetch(request, init);
    },
    open: (name, changes) =>
      new HistoryStore(new Engine(join(root, name)), {
        ...KEY,
        url: s3.url,
        fetch: s3.faulty,
        ...changes,
      }),
    async [Symbol.asyncDispose]() {
      // Asked to stop, it would wait for idle connections.
      child.kill("SIGKILL");
      await child.status;
      await Deno.remove(root, { recursive: true });
    },
  };
  return s3;
}

const batch = (at) => ({
  timeZone: ZONE,
  visits: [visit("t", at, `S${at}`, at * 60)],
  coverage: [{ routes: null, from: NOON + at * 60, to: NOON + at * 60 + 60 }],
});

Deno.test("two servers answer alike from what one recorder put in a bucket", needsS3, async () => {
  await using s3 = await startS3();
  await recordRiverton(s3.open("recorder"), { days: 3 });
  for (const name of ["first", "second"]) {
    const settings = {
      DATA_DIR: join(s3.root, name),
      HISTORY_BUCKET_URL: s3.url,
      AWS_ACCESS_KEY_ID: KEY.accessKeyId,
      AWS_SECRET_ACCESS_KEY: KEY.secretAccessKey,
    };
    await using headway = await startWithAgency({ settings });
    const { groups } = await headway.call("get_service_history", {
      city: "riverton",
      line: "Amber",
    });
    assert.deepEqual(groups.map(({ meanWaitMinutes }) => meanWaitMinutes), [5, 5, 5]);
  }
});

Deno.test("a reader fetches a file once, and follows a merge made under it", needsS3, async () => {
  await using s3 = await startS3();
  const [writer, reader, late] = ["writer", "reader", "late"].map((name) => s3.open(name));
  for (const at of [0, 1]) await writer.append("town", batch(at));
  assert.equal((await reader.visits("town", DAY_ONE)).value.length, 2);
  await late.days("town");
  s3.requests.length = 0;
  await reader.visits("town", DAY_ONE);
  assert.deepEqual(s3.requests, []);
  await writer.append("town", batch(2));
  await writer.merge("town");
  assert.equal((await late.visits("town", DAY_ONE)).value.length, 3);
  assert.equal(
    [...Deno.readDirSync(join(s3.root, "served/trains/my history/v1/town/visits"))].length,
    1,
  );
});

Deno.test(
  "a bucket that fails at any step loses nothing and repeats nothing",
  needsS3,
  async () => {
    await using s3 = await startS3();
    using _retries = hurryTimers(200);
    const writer = s3.open("writer");
    const steps = [/^PUT .*visits/, /^PUT .*coverage/, /^DELETE/, /^GET .*list-type/];
    for (const [at, step] of steps.entries()) {
      s3.fails = ({ method, url }) => step.test(`${method} ${url}`);
      const tries = [await writer.append("town", batch(at)), await writer.merge("town")];
      assert.match(
        tries.find(({ ok }) => !ok).error.message,
        /^The history bucket answered HTTP 503/,
      );
      s3.fails = () => false;
      assert.ok((await writer.append("town", batch(at))).ok);
    }
    const reader = s3.open("reader");
    s3.fails = () => true;
    assert.equal((await reader.days("town")).error.kind, "unavailable");
    s3.fails = () => false;
    assert.deepEqual((await reader.visits("town", DAY_ONE)).value.map((one) => one.stop_id), [
      "S0",
      "S1",
      "S2",
      "S3",
    ]);
    const coverage = await reader.coverage("town", { from: DAY_ONE, to: DAY_ONE });
    assert.deepEqual(coverage.value.map(({ from, to }) => [from, to]), [[NOON, NOON + 240]]);
  },
);

Deno.test("a wrong key or bucket is an error, never an empty history", needsS3, async () => {
  await using s3 = await startS3();
  for (
    const changes of [{ secretAccessKey: "wrong" }, { url: s3.url.replace("trains", "planes") }]
  ) {
    const { error } = await s3.open("reader", changes).days("town");
    assert.match(error.message, /answered HTTP 40\d \(\w+\)\. Check HISTORY_BUCKET_URL/);
  }
});

Deno.test("a listing is followed past its first thousand", needsS3, async () => {
  await using s3 = await startS3();
  const folder = join(s3.root, "served/trains/my history/many");
  await Deno.mkdir(folder, { recursive: true });
  for (let at = 0; at < 1005; at++) Deno.writeTextFileSync(join(folder, `${at}.json`), "");
  assert.equal(new Set(await new Bucket({ ...KEY, url: s3.url, fetch }).list("many")).size, 1005);
});

Deno.test("a server that stalls, or is not S3, is said to be so", async () => {
  await using site = await startAgency();
  const list = (deadlineMs) =>
    new Bucket({ ...KEY, url: `${site.url}/trains`, fetch, deadlineMs }).list("v1");
  site.fault = () => "stall";
  await assert.rejects(list(50), /did not answer in time/);
  site.fault = () => ({ body: "<html>Sign in to the network</html>" });
  await assert.rejects(list(), /did not answer as S3 does/);
});

Deno.test("a bucket is found in each form of address", async () => {
  const asked = [];
  const fetch = ({ url }) => Promise.resolve(new Response(`${asked.push(url)}</ListBucketResult>`));
  for (
    const url of [
      "s3://trains/a",
      "https://trains.s3.example.test/a/",
      "https://example.test/trains",
    ]
  ) {
    await new Bucket({ url, region: "eu-west-1", fetch }).list("v1");
  }
  assert.deepEqual(asked, [
    "https://s3.eu-west-1.amazonaws.com/trains?list-type=2&prefix=a%2Fv1%2F",
    "https://trains.s3.example.test/?list-type=2&prefix=a%2Fv1%2F",
    "https://example.test/trains?list-type=2&prefix=v1%2F",
  ]);
});
