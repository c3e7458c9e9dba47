import { HOUR, MINUTE } from "../lib/clock.ts";

const UTC = /^(Z|UTC|GMT)$/i;
const OFFSET = /^(?:UTC|GMT)? ?([+-]?)(\d\d?)(?::?([0-5]\d)(?::([0-5]\d))?|[.,](\d\d?))?$/i;

/** Seconds east of UTC, from `Z`, `+05:30`, `+0530`, `UTC+5:30` or `5.5`. */
export function parseOffset(text: string): number | undefined {
  if (UTC.test(text)) return 0;
  const parts = OFFSET.exec(text);
  if (!parts) return undefined;
  const [, sign, hours, minutes = "0", seconds = "0", fraction = "0"] = parts;
  const size = Math.round(Number(`${hours}.${fraction}`) * HOUR) + +minutes * MINUTE + +seconds;
  // Subtracted from zero, so that `-00:00` is not negative zero.
  return sign === "-" ? 0 - size : size;
}
