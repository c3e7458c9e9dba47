/** Older data is no longer live, in an answer and on the Board that draws it. */
export const STALE_AFTER_SECONDS = 60;
