import type { ComponentChildren } from "preact";
import type { Point } from "../../../lib/geography.ts";

/** A station, stop or vehicle: a dot on the map and a row in its list. */
export interface Place extends Point {
  id: string;
  name: string;
  /** Names of its lines or routes, for the filter. */
  lines: string[];
  colour?: string;
  /** Where names compete for room, the heavier is named. */
  weight?: number;
  row: ComponentChildren;
  /** The question that it leads to, once chosen. */
  onward?: { label: string; tool: string; args: Record<string, string> };
}

/** What a map shows besides its places. */
export interface Backdrop {
  /** Lines through places, in running order. */
  routes?: { points: Point[]; colour?: string; isWalk?: boolean }[];
  /** Where a search was made from. */
  origin?: Point & { name?: string | null; radiusMeters?: number };
}
