import { MINUTE } from "../../../lib/clock.ts";

/** Headways that begin within this from now are measured; later predictions are too loose. */
export const LOOK_AHEAD_SECONDS = 15 * MINUTE;

/** A headway is long when it is this many times the timetable's widest there and then... */
export const LONG_HEADWAY_RATIO = 2;
/** ...and also this much longer, so that 7 minutes for 3 in the rush is no alarm. */
export const LONG_HEADWAY_EXTRA_SECONDS = 8 * MINUTE;

/** A line is thinned out when its typical headway is this many times the timetable's... */
export const THIN_SERVICE_RATIO = 1.75;
/** ...and also this much longer. */
export const THIN_SERVICE_EXTRA_SECONDS = 4 * MINUTE;

/** One train that has stood this long means delays. Shorter stands are counted, but are routine. */
export const LONG_STAND_SECONDS = 7 * MINUTE;

/** With this many trains due in the next half hour, a feed that lists none is reporting trouble. */
export const TRAINS_MISSED = 2;

/** With more than this share of its stations showing no train, a direction cannot be judged. */
export const MOST_STATIONS_DARK = 0.5;

/** A partial feed must tell of this share of a line's trips before the line can be called good. */
export const LEAST_SHARE_REPORTED = 0.5;

/** A vehicle under way that is this far behind the timetable is late. */
export const LATE_SECONDS = 10 * MINUTE;
