import { MINUTE } from "../../../lib/clock.ts";

/** A longer silence is a coverage gap: a vehicle could have come and gone in it. */
export const LONGEST_SILENCE_SECONDS = 150;
/** A prediction made further ahead than this is no evidence of when a vehicle came. */
export const LONGEST_FORECAST_SECONDS = 150;
/** A stop that leaves the feed earlier than this before its time was never made. */
export const EARLIEST_DROP_SECONDS = 2 * MINUTE;
/** With no position to go by, a stop that stays listed is reached, and passed, this long after its times. */
export const ARRIVED_AFTER_SECONDS = MINUTE;
export const PASSED_AFTER_SECONDS = 90;
/** Visits this recent may be unknown yet, so coverage stops short of the feed's time by as much. */
export const SETTLING_SECONDS = 2 * MINUTE;
/** A trip that has been missing for this long is over. */
export const FORGET_AFTER_SECONDS = 15 * MINUTE;
/** The store takes two reports of a trip at a stop for one visit only if they are this close. */
export const SAME_VISIT_SECONDS = 10 * MINUTE;
