import { MINUTE } from "../../lib/clock.ts";
import { unavailable } from "../../domain/errors.ts";
import type { Result } from "../../domain/result.ts";
import { duration } from "../../lib/wording.ts";
import type { Reading } from "../feeds/feed.ts";

/** Predictions made further than this from now say nothing of where the vehicles are. */
const PREDICTIONS_LAST_SECONDS = 15 * MINUTE;

/** A feed that is still served but has stopped updating would otherwise read as "no trains". */
export function refuseIfFrozen<T>(reading: Result<Reading<T>>, now: number): Result<Reading<T>> {
  if (!reading.ok) return reading;
  const { timestamp = now, feedName } = reading.value;
  if (Math.abs(now - timestamp) <= PREDICTIONS_LAST_SECONDS) return reading;
  const when = timestamp < now ? `${duration(now - timestamp)} ago` : "in the future";
  return unavailable(`No current data from ${feedName}: it is dated ${when}.`);
}
