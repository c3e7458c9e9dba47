import type { TimeSpan } from "../../../domain/time-span.ts";
import { shortened } from "../../../lib/wording.ts";
import { isChosen } from "../../realtime/closure.ts";
import { EFFECTS, holdsDuring, type Notice } from "../../realtime/notices.ts";
import type { Period } from "../../realtime/periods.ts";
import type { TransitLeg } from "../../routing/journey.ts";
import type { Line } from "../../timetable/network.ts";

const MAX_QUOTED_CHARACTERS = 300;

export interface DatedNotice {
  notice: Notice;
  /** Those that are asked about; never none. */
  periods: Period[];
}

/** Each notice that holds at some time in a span, with those of its periods; worst first. */
export function noticesDuring(
  notices: readonly Notice[],
  span: TimeSpan,
  now: number,
): DatedNotice[] {
  return notices.flatMap((notice) => {
    const periods = notice.periods.filter((period) => holdsDuring(notice, period, span, now));
    return periods.length > 0 ? [{ notice, periods }] : [];
  }).sort(({ notice: a }, { notice: b }) =>
    EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect) || b.rank - a.rank ||
    b.updatedAt - a.updatedAt
  );
}

export function isAboutLines(notice: Notice, lines: readonly Line[]): boolean {
  return lines.some((line) => notice.lines.includes(line));
}

export function quoted({ headline }: Notice): string {
  return `"${shortened(headline, MAX_QUOTED_CHARACTERS)}"`;
}

/** What a notice says of buses that stand in for what it closes. */
export function shuttleNews({ headline, description }: Notice): string | undefined {
  const sentences = description.split(/(?<=[^\d\s]\.) (?=[A-Z])/);
  const sentence = sentences.find((one) => /shuttle bus|replacement bus|buses replace/i.test(one));
  if (!sentence) return undefined;
  return headline.includes(sentence) ? "" : `"${shortened(sentence, MAX_QUOTED_CHARACTERS)}"`;
}

/** For a notice that seems to close something, where it cannot be told what. */
export function unclearWarning(notice: Notice): string {
  return `Headway could not work out what this notice closes, so check it against this answer: ${
    quoted(notice)
  }`;
}

/** News of one station that changes no service is for those who get on or off there. */
export function isAboutLeg(notice: Notice, { trip, boarded, left, from, to }: TransitLeg): boolean {
  if (!notice.lines.includes(trip.stopPattern.line)) return false;
  const reached = notice.effect === "none"
    ? [from, to]
    : trip.stopPattern.platforms.slice(boarded, left + 1);
  return notice.scopes().some((scope) =>
    isChosen(scope, trip) &&
    reached.some(({ station }) => scope.stations?.includes(station) ?? true)
  );
}
