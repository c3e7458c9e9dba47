import assert from "node:assert/strict";
import {
  assertWarns,
  counts,
  csv,
  file,
  folder,
  HEADER,
  SAMPLE,
  SAMPLE_ROWS,
  toolsOn,
  trip,
} from "../support.ts";

const [header, ...rows] = SAMPLE_ROWS;
const ONE_LATE = `${HEADER}\n${trip("a", 900)}`;

Deno.test("overlapping files count each trip once, however each was saved", async () => {
  const weeks = folder();
  file(csv([header, ...rows.slice(0, 100)]), "a.csv", weeks);
  file(csv([header, ...rows.slice(50)].map((row) => row.toReversed()), "\t"), "b.TSV", weeks);
  file("Ask the depot.", "notes.txt", weeks);
  file("", "old.xls", weeks);
  file("", "~$a.xlsx", weeks);
  const summary = await toolsOn(weeks).summary();
  assert.deepEqual([...counts(summary), summary.duplicate_trips], [190, 136, 10, 50]);
  assertWarns(summary, /old\.xls[^]*notes\.txt/);
});

Deno.test("without ids, like rows are two trips in one file and one trip in two", async () => {
  const weeks = folder();
  const text = "route,scheduled_departure,actual_departure\n1,08:00,08:01";
  file(`${text}\n1,08:00,08:01`, "a.csv", weeks);
  file(text, "b.csv", weeks);
  const report = await toolsOn(weeks).quality();
  assert.deepEqual([report.valid_trips, report.duplicate_trips], [2, 1]);
  assert.deepEqual(report.suspected_duplicates, [{ trip_ids: ["a.csv line 2", "a.csv line 3"] }]);
});

Deno.test("a folder that is empty, absent or mixes arrivals with departures is refused", async () => {
  const weeks = folder();
  assert.match(await toolsOn(weeks).refusal(), /holds no \.csv/);
  assert.match(await toolsOn(`${weeks}/gone`).refusal(), /"gone".*no such file.*OTP_TRIPS_CSV/);
  file(ONE_LATE, "a.csv", weeks);
  file("route,scheduled_departure,actual_departure\n1,08:00,08:01", "b.csv", weeks);
  assert.match(await toolsOn(weeks).refusal(), /"b\.csv".*measured on departure/);
});

Deno.test("a changed file is read again; a broken one leaves the last good trips, with a warning", async () => {
  const path = file(SAMPLE);
  const tools = toolsOn(path);
  assert.equal((await tools.summary()).total_trips, 140);
  Deno.writeTextFileSync(path, ONE_LATE);
  assert.deepEqual(counts(await tools.summary()), [1, 1, 1]);

  for (const broken of ["", HEADER, "a,b\n1,2", `${HEADER}\na,,,,,,,x`, null]) {
    if (broken === null) Deno.removeSync(path);
    else Deno.writeTextFileSync(path, broken);
    for (const summary of [await tools.summary(), await tools.summary()]) {
      assert.deepEqual(counts(summary), [1, 1, 1]);
      assertWarns(summary, /last good copy.*trips\.csv/);
    }
  }
  Deno.writeTextFileSync(path, SAMPLE);
  const mended = await tools.summary();
  assert.equal(mended.total_trips, 140);
  assert.doesNotMatch(mended.warnings.join(), /last good copy/);
});

Deno.test("a changed profile takes effect", async () => {
  const profilePath = file("{}", "profile.json");
  const tools = toolsOn(file(ONE_LATE), undefined, { profilePath });
  assert.equal((await tools.summary()).dataset.name, "trips.csv");
  Deno.writeTextFileSync(profilePath, '\ufeff{"name": "North depot"}');
  assert.equal((await tools.summary()).dataset.name, "North depot");
});

function serve(handler) {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
}

Deno.test("a URL is fetched again when it changes, and its secrets are never shown", async () => {
  let [now, body, status] = [0, SAMPLE, 200];
  const requests = [];
  await using server = serve((request) => {
    const etag = `"${body.length}"`;
    const isUnchanged = status === 200 && !!request.headers.get("if-none-match")?.endsWith(etag);
    requests.push([request.headers.get("authorization"), new URL(request.url).search, isUnchanged]);
    return new Response(isUnchanged ? null : body, {
      status: isUnchanged ? 304 : status,
      headers: { etag },
    });
  });
  const url = `http://me:SECRET%21@127.0.0.1:${server.addr.port}/SECRET/week.csv?key=SECRET`;
  const tools = toolsOn(url, undefined, { clock: () => now });
  const later = () => (now += 60_000, tools.summary());

  const answers = [
    ...await Promise.all([tools.summary(), tools.late()]),
    await tools.summary(),
    await later(),
  ];
  const login = `Basic ${btoa("me:SECRET!")}`;
  assert.deepEqual(requests, [[login, "?key=SECRET", false], [login, "?key=SECRET", true]]);
  assert.deepEqual([answers[3].total_trips, answers[1].trips[0].source.file], [140, "week.csv"]);
  body = ONE_LATE;
  assert.equal((await later()).total_trips, 1);
  status = 403;
  const stale = await later();
  assert.equal(stale.total_trips, 1);
  assertWarns(stale, /last good copy.*HTTP 403/);

  const refusals = [
    await toolsOn(url).refusal(),
    await toolsOn("ftp://me:SECRET@127.0.0.1/x").refusal(),
  ];
  await server.shutdown();
  refusals.push(await toolsOn(url).refusal());
  assert.match(refusals.join("\n"), /HTTP 403.*\n.*not a valid http.*\n.*connection failed/);
  assert.doesNotMatch(JSON.stringify([answers, stale, refusals]), /SECRET/);
});

Deno.test("a URL is checked at most every 5 seconds", async () => {
  let [now, requests] = [0, 0];
  await using server = serve(() => (requests++, new Response(ONE_LATE)));
  const url = `http://127.0.0.1:${server.addr.port}/week.csv`;
  const tools = toolsOn(url, undefined, { clock: () => now });
  for (const [time, expected] of [[0, 1], [4999, 1], [5000, 2]]) {
    now = time;
    await tools.summary();
    assert.equal(requests, expected, `after ${time} ms`);
  }
});

Deno.test("a download that breaks off is not taken for a shorter file", async () => {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const refusal = toolsOn(`http://127.0.0.1:${listener.addr.port}/trips.csv`).refusal();
  {
    using connection = await listener.accept();
    await connection.read(new Uint8Array(4096));
    await connection.write(
      new TextEncoder().encode(`HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n${ONE_LATE}`),
    );
  }
  assert.match(await refusal, /broke off/);
});

Deno.test("a caller who hangs up stops waiting, and the reading goes on for the others", async () => {
  const reply = Promise.withResolvers();
  await using server = serve(() => reply.promise);
  const tools = toolsOn(`http://127.0.0.1:${server.addr.port}/trips.csv`);
  const caller = new AbortController();
  const [leaving, staying] = [
    tools.run("rank_routes", {}, { signal: caller.signal }),
    tools.summary(),
  ];
  caller.abort();
  assert.equal((await leaving).error.kind, "cancelled");
  reply.resolve(new Response(SAMPLE));
  assert.equal((await staying).total_trips, 140);
});
