// Headway's excess wait beside the MTA's "additional platform time", for October 2025's peaks.
import { join } from "node:path";
import { median } from "../../lib/statistics.ts";
import { report } from "./report.ts";

const PEAKS = [["07:00", "10:00"], ["16:00", "19:00"]];
const OCTOBER = { city: "nyc", from: "2025-10-01", to: "2025-10-31", days: "weekday", by: "line" };

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

function correlation(pairs) {
  const [x, y] = [0, 1].map((side) => mean(pairs.map((pair) => pair[side])));
  const moment = (of) => mean(pairs.map(([a, b]) => of(a - x, b - y)));
  return moment((a, b) => a * b) / Math.sqrt(moment((a) => a * a) * moment((_, b) => b * b));
}

export async function compareWithPublished(headway, recordings) {
  const text = await Deno.readTextFile(join(recordings, "history/peak-2025-10.csv"));
  const published = text.trim().split("\n").slice(1).map((row) => row.split(","));
  const peaks = [];
  for (const [fromTime, toTime] of PEAKS) {
    peaks.push(
      (await headway.call("get_service_history", { ...OCTOBER, fromTime, toTime })).groups,
    );
  }
  const pairs = published.map(([line, , , minutes]) => {
    const ours = mean(
      peaks.map((groups) => groups.find(({ key }) => key === line[0]).excessWaitMinutes),
    );
    report(`Excess wait on the ${line}`, `${ours.toFixed(2)} min; the MTA's ${minutes}`);
    return [ours, +minutes];
  });
  const apart = pairs.map(([ours, theirs]) => ours - theirs);
  report(
    `Over ${pairs.length} lines`,
    `means of ${
      [0, 1].map((side) => mean(pairs.map((pair) => pair[side])).toFixed(2)).join(" and ")
    }; ` +
      `${median(apart.map(Math.abs)).toFixed(2)} min apart at the median; correlation ` +
      correlation(pairs).toFixed(2),
  );
}
