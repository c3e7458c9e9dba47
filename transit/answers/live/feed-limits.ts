import { HOUR } from "../../../lib/clock.ts";
import type { Reading } from "../../feeds/feed.ts";
import type { QuestionContext } from "../question-context.ts";

/** Beyond this, a feed that knows no future work says nothing of the service. */
const FUTURE_SECONDS = 12 * HOUR;

export function differentialWarning({ feedName }: Reading<unknown>): string {
  return `Each copy of ${feedName} holds only changes, so earlier cancellations may be missed.`;
}

export function warnOfUnknownWork(
  { agency, provenance, now }: QuestionContext,
  time: number,
): void {
  if (agency.announcesFutureWork || time <= now + FUTURE_SECONDS) return;
  provenance.warn(
    "timetable",
    `${agency.name}'s feed knows no future work, so this rests on its timetable alone.`,
  );
}
