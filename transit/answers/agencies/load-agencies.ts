import type { Said } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { listed } from "../../../lib/wording.ts";
import type { Agency } from "../../city/agency.ts";
import type { Mode } from "../../timetable/modes.ts";
import type { Network } from "../../timetable/network.ts";
import type { QuestionContext } from "../question-context.ts";

/** The same question, put to another of the city's agencies. */
export async function withAgency(
  context: QuestionContext,
  agency: Agency,
  isOptional = false,
): Promise<Result<QuestionContext>> {
  if (agency === context.agency) return ok(context);
  const directory = await context.city.directory(agency, { ...context.work, isOptional });
  return directory.ok ? ok({ ...context, agency, directory: directory.value }) : directory;
}

export interface LoadedAgencies {
  loaded: QuestionContext[];
  /** Why each of the others could not be had. */
  failures: (Said & { count: number })[];
}

/** How much a question wants the agencies that are loaded last. */
export type LastOnes = "needed" | "optional" | "left out";

/** The city's agencies that run any of these modes, in order. */
export async function loadAgencies(
  context: QuestionContext,
  modes?: readonly Mode[],
  lastOnes: LastOnes = "needed",
): Promise<LoadedAgencies> {
  const wanted = context.city.agencies.filter((agency) =>
    mayRun(agency, modes) && !(agency.isLoadedLast && lastOnes === "left out")
  );
  const results = await Promise.all(
    wanted.map((agency) =>
      withAgency(context, agency, agency.isLoadedLast && lastOnes === "optional")
    ),
  );
  const runsAMode = ({ directory }: QuestionContext): boolean =>
    !modes || directory.network.lines.some(({ mode }) => modes.includes(mode));
  return {
    loaded: results.flatMap((result) => result.ok ? [result.value] : []).filter(runsAMode),
    failures: merged(results.flatMap((result) => result.ok ? [] : [result.error])),
  };
}

/** Timetables that fail for one reason are named in one sentence. */
function merged(failures: Said[]): LoadedAgencies["failures"] {
  const parsed = failures.map((failure) => {
    const [, name, reason = failure.message] =
      /^Could not load the timetable for (.+?): (.*)$/.exec(failure.message) ?? [];
    return { failure, name, reason };
  });
  return [...Map.groupBy(parsed, ({ reason }) => reason)].map(([reason, alike]) =>
    alike.length === 1 || !alike[0].name ? { ...alike[0].failure, count: 1 } : {
      message: `Could not load the timetables for ${
        listed(alike.map(({ name }) => name))
      }: ${reason}`,
      count: alike.length,
    }
  );
}

export function mayRun(agency: Agency, modes: readonly Mode[] | undefined): boolean {
  return !modes || !agency.modes || agency.modes.some((mode) => modes.includes(mode));
}

/** On the agency's timetable with planned work written in, where it has one for that time. */
export function withAmendments(context: QuestionContext, time: number): QuestionContext {
  const { city, agency, now } = context;
  const network = agency.amendedTimetable?.(time, now);
  return network ? { ...context, directory: city.directoryOf(agency, network) } : context;
}

export function ownerOf(
  contexts: readonly QuestionContext[],
  part: { network: Network },
): QuestionContext {
  return contexts.find(({ directory }) => directory.network === part.network)!;
}
