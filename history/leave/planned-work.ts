import { either, say, sentences } from "../../domain/message.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import { HOUR, MINUTE } from "../../lib/clock.ts";
import { type Incident, toIncident } from "../../transit/answers/incident.ts";
import { isAboutLines, noticesDuring } from "../../transit/answers/live/relevant-notices.ts";
import type { QuestionContext } from "../../transit/answers/question-context.ts";
import type { Notice } from "../../transit/realtime/notices.ts";
import type { Line } from "../../transit/timetable/network.ts";
import type { Promising } from "./best-paths.ts";
import type { PathFinder } from "./paths.ts";

const MOST_INCIDENTS = 5;

/** None for a journey that is over, since a feed holds no notices of the past. */
export async function readNotices(
  context: QuestionContext,
  deadline: number,
): Promise<readonly Notice[]> {
  const { agency, provenance, now } = context;
  if (deadline < now) return [];
  const notices = provenance.take(await agency.notices(context));
  if (!notices.ok) {
    provenance.lacks("notices", say`Planned work could not be checked. ${notices.error}`);
    return [];
  }
  if (!agency.announcesFutureWork && deadline > now + 3 * HOUR) {
    provenance.warn(
      "timetable",
      `${agency.name}'s feed knows no future work. Check its website for closures.`,
    );
  }
  return notices.value;
}

/** The best path that no notice closes. Failing that, the best, with a warning. */
export async function openPath(
  { directory, provenance }: QuestionContext,
  finder: PathFinder,
  paths: readonly Promising[],
  notices: readonly Notice[],
  deadline: number,
): Promise<Promising & { isClosed?: true }> {
  async function isClosed({ path, lines, allowance }: Promising): Promise<boolean> {
    for (const [at, leg] of path.legs.entries()) {
      const mayRide = (line: Line): boolean => lines[at].includes(directory.lines.base(line));
      const leaveBy = deadline - allowance.minutes * MINUTE;
      if (await finder.isClosed(leg, mayRide, notices, leaveBy)) return true;
    }
    return false;
  }
  if (notices.length === 0) return paths[0];
  for (const [at, path] of paths.entries()) {
    if (await isClosed(path)) continue;
    if (at > 0) {
      provenance.warn(
        "service",
        "A notice closes the usual route at that time, so this is another. Its past days had no " +
          "such closure, and it may be slower or more crowded.",
      );
    }
    return path;
  }
  provenance.warn(
    "service",
    sentences(
      "A notice closes this route at that time, so this advice does not hold for that day.",
      say`Use ${either("plan_trip", "the trip planner")}, which keeps off what is closed.`,
    ),
  );
  return { ...paths[0], isClosed: true };
}

/** The worst few notices for the path's lines. */
export function incidentsOn(
  { directory, provenance, now }: QuestionContext,
  { lines }: Promising,
  notices: readonly Notice[],
  span: TimeSpan,
): Incident[] {
  const ridden = lines.flat().flatMap((line) => directory.lines.withVariants(line));
  const all = noticesDuring(notices.filter((notice) => isAboutLines(notice, ridden)), span, now);
  if (all.some(({ notice }) => notice.effect !== "none")) {
    provenance.warn(
      "service",
      "Notices affect these lines at that time. The past days do not allow for them.",
    );
  }
  if (all.length > MOST_INCIDENTS) {
    provenance.warn(
      "cut",
      say`${either("get_incidents has", "There are")} ${
        all.length - MOST_INCIDENTS
      } more notices for these lines.`,
    );
  }
  return all.slice(0, MOST_INCIDENTS).map((dated) => toIncident(provenance.zone, dated));
}
