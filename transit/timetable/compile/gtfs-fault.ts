/** A fault in the feed, worded for whoever configured it. */
export class GtfsFault extends Error {}

export const NOT_A_ZIP = "it is not a whole zip file";
