import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";

export const NO_TIME = -1;
const USUAL_FORM = /^\d\d:\d\d:\d\d$/;
const ZERO = 48;

const twoDigits = (text: string, at: number): number =>
  (text.charCodeAt(at) - ZERO) * 10 + text.charCodeAt(at + 1) - ZERO;

/** Seconds from `H:MM:SS`, where the hour may pass 24. `NO_TIME` when the text is no time. */
export function readTime(text: string): number {
  // Millions of times are read, and nearly all have this form.
  if (USUAL_FORM.test(text)) {
    return twoDigits(text, 0) * HOUR + twoDigits(text, 3) * MINUTE + twoDigits(text, 6);
  }
  const colon = text.indexOf(":");
  if (colon < 1) return NO_TIME;
  const seconds = +text.slice(0, colon) * HOUR + +text.slice(colon + 1, colon + 3) * MINUTE +
    +text.slice(colon + 4);
  return seconds >= 0 && seconds < 7 * DAY ? seconds | 0 : NO_TIME;
}
