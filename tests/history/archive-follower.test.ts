import assert from "node:assert/strict";
import { archiveFile, needsXz, regularTrains } from "../support/archive.ts";
import { tempHistory, visit, ZONE } from "../support/history.ts";
import { startAgency, startWithAgency } from "../support/pretend-agency.ts";

const DATES = ["2025-10-08", "2025-10-07", "2025-10-06"];
const pathOf = (date) => `/subwaydatanyc_${date}_csv.tar.xz`;
const QUESTION = { city: "nyc", line: "L", by: "day" };

async function startFollowing(settings) {
  const kept = await tempHistory();
  const files = await Promise.all(
    DATES.map(async (date) => [pathOf(date), await archiveFile(date, regularTrains(date))]),
  );
  const site = await startAgency(Object.fromEntries(files));
  const headway = await startWithAgency({
    settings: {
      DATA_DIR: kept.dataDir,
      NYC_ARCHIVE_URL: site.url,
      HISTORY_FETCH_DAYS: "3",
      FREEZE_TIME: "2025-10-09T14:00:00Z",
      ...settings,
    },
  });
  return {
    ...headway,
    site,
    kept,
    async [Symbol.asyncDispose]() {
      await headway.stop();
      await site.stop();
      await kept[Symbol.asyncDispose]();
    },
  };
}

Deno.test(
  "the first history question fetches the days, newest first and under Headway's name",
  needsXz,
  async () => {
    await using headway = await startFollowing();
    await headway.call("search_stations", { city: "nyc", query: "Bedford" });
    assert.deepEqual(headway.site.requests, []);
    for (let asked = 0; asked < 2; asked++) {
      const { groups, missing } = await headway.call("get_service_history", QUESTION);
      assert.deepEqual([groups.map(({ key }) => key), missing], [DATES.toReversed(), undefined]);
      headway.skip(7200);
    }
    assert.deepEqual(headway.site.requests, DATES.map(pathOf));
    assert.match(headway.site.headers[0]["user-agent"], /^Headway\//);
    assert.equal(headway.kept.files("summary", "nyc").length >= 3, true);
  },
);

Deno.test(
  "after 15 seconds a question goes on without the days that are still loading",
  needsXz,
  async () => {
    await using headway = await startFollowing();
    const [asked, released] = [Promise.withResolvers(), Promise.withResolvers()];
    headway.site.fault = () => (asked.resolve(), released.promise);
    const patient = headway.call("get_service_history", QUESTION);
    await asked.promise;
    headway.skip(16);
    assert.match(
      await headway.refusal("get_service_history", QUESTION),
      /loading from subwaydata.nyc.*0 of 3 days.*Ask again/,
    );
    released.resolve();
    assert.equal((await patient).groups.length, 3);
  },
);

Deno.test("an archive that asks for a pause gets it", needsXz, async () => {
  await using headway = await startFollowing();
  headway.site.fault = () => ({ status: 429, headers: { "retry-after": "7200" } });
  for (const seconds of [0, 3600]) {
    headway.skip(seconds);
    assert.match(await headway.refusal("get_service_history", QUESTION), /Loading it failed/);
  }
  assert.equal(headway.site.requests.length, 1);
});

Deno.test(
  "only the days that are kept are fetched, and older ones are deleted",
  needsXz,
  async () => {
    await using headway = await startFollowing({ HISTORY_KEEP_DAYS: "2" });
    await headway.kept.store.append("nyc", {
      timeZone: ZONE,
      visits: [visit("t", 1, "L01S", 0)],
      coverage: [],
    });
    await headway.call("get_service_history", QUESTION);
    assert.deepEqual(headway.kept.files("visits", "nyc").map((name) => name.slice(0, 10)), [
      "2025-10-07",
      "2025-10-08",
    ]);
  },
);
