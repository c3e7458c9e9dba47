import type { AnyResult } from "./view.ts";

/** Whether a source failed, so that what the answer leaves out may still be there. */
export function hasBlindSpot({ missing = [] }: AnyResult): boolean {
  return missing.length > 0;
}

export function hasUncheckedNotices({ missing = [] }: AnyResult): boolean {
  return missing.includes("notices");
}
