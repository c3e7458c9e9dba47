import assert from "node:assert/strict";
import { join } from "node:path";
import { formatDay } from "../../domain/calendar-day.ts";
import { baseSettings, ROOT, taskArguments } from "../support/headway.ts";
import { DAY_ONE, recordRiverton, tempHistory, TODAY, visit, ZONE } from "../support/history.ts";
import { startWithAgency } from "../support/pretend-agency.ts";

Deno.test("a question scores only the days that it needs, and still knows the whole record", async () => {
  await using kept = await tempHistory();
  await recordRiverton(kept.store, { days: 6, late: (_, day) => day === TODAY - 2 ? 900 : 0 });
  await using headway = await startWithAgency({ settings: { DATA_DIR: kept.dataDir } });
  const scoredDays = () => {
    const [version] = Deno.readDirSync(join(kept.dataDir, "scored"));
    const root = join(kept.dataDir, "scored", version.name);
    return [...Deno.readDirSync(join(root, [...Deno.readDirSync(root)][0].name))].length;
  };
  const [late, punctual] = [TODAY - 2, TODAY - 4].map(formatDay);
  const asked = { dataset: "riverton", by: "route", from: late, to: late };
  await headway.call("otp_breakdown", asked);
  assert.equal(scoredDays(), 1);
  const { comparison } = await headway.call("otp_breakdown", {
    ...asked,
    compare_from: punctual,
    compare_to: punctual,
  });
  assert.deepEqual([comparison.change_pct_points, scoredDays()], [100, 2]);
  const { warnings } = await headway.call("otp_breakdown", {
    ...asked,
    from: "2020-01-01",
    to: "2020-01-02",
  });
  assert.match(warnings.join(), /covers only 2026-09-08 to 2026-09-14.*No valid trip matches/);
});

Deno.test("an export calls added only what the feed did, and says how each time was found", async () => {
  await using kept = await tempHistory();
  const visits = [
    visit("plain", 1, "A", 0),
    visit("plain", 2, "B", null, { schedule_relationship: "Missing" }),
    visit("extra", 1, "A", 60, { schedule_relationship: "Added", time_source: "predicted" }),
  ];
  assert.ok((await kept.store.append("nyc", { timeZone: ZONE, visits, coverage: [] })).ok);
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: [...taskArguments("export"), "nyc", "--from", formatDay(DAY_ONE)],
    cwd: ROOT,
    env: { ...baseSettings(1), KV_PATH: ":memory:", DATA_DIR: kept.dataDir },
  }).output();
  const rows = new TextDecoder().decode(stdout).trim().split("\r\n");
  assert.deepEqual(rows.map((row) => row.split(",").slice(-2).join()), [
    "schedule_relationship,time_source",
    "Added,predicted",
    "Scheduled,stopped",
    "Missing,",
  ]);
});
