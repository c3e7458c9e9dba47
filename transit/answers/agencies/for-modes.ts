import { notFound, unavailable } from "../../../domain/errors.ts";
import { forModel, say, sentences, type Words } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { listed } from "../../../lib/wording.ts";
import type { Mode } from "../../timetable/modes.ts";
import type { Line, Station } from "../../timetable/network.ts";
import type { QuestionContext } from "../question-context.ts";
import { type LastOnes, loadAgencies } from "./load-agencies.ts";

/** Without `modes`, a list stays with the city's first agency. */
export async function agenciesForList(
  context: QuestionContext,
  modes: readonly Mode[] | undefined,
): Promise<Result<QuestionContext[]>> {
  return modes ? await agenciesRunning(context, modes) : ok([context]);
}

/** An agency that cannot be had is named in a warning, and the rest go on without it. */
export async function agenciesRunning(
  context: QuestionContext,
  modes: readonly Mode[] | undefined,
  lastOnes: LastOnes = modes ? "needed" : "optional",
): Promise<Result<QuestionContext[]>> {
  const { loaded, failures } = await loadAgencies(context, modes, lastOnes);
  for (const failure of failures) {
    context.provenance.lacks(
      "agency",
      say`${failure} This answer leaves ${failure.count > 1 ? "them" : "it"} out.`,
    );
  }
  if (loaded.length > 0) return ok(loaded);
  if (failures.length > 0) return unavailable(sentences(...failures));
  return notFound(
    say`No ${listed(modes ?? [], "or")} service in ${context.city.name} is covered. ${
      howToCover(context)
    }`,
  );
}

export function howToCover({ city }: QuestionContext): Words {
  const such = city.local.uncovered ? `, such as ${listed(city.local.uncovered, "or")},` : "";
  return forModel(`This server's operator can add an agency${such} in CITIES_FILE.`);
}

export function isOfModes({ mode }: Line, modes: readonly Mode[] | undefined): boolean {
  return !modes || modes.includes(mode);
}

export function isServedBy({ calls }: Station, modes: readonly Mode[] | undefined): boolean {
  return !modes || calls.some(({ pattern }) => modes.includes(pattern.line.mode));
}
