import type { Walker } from "../streets/walker.ts";
import type { Provenance } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";

export const STREETS_CREDIT =
  "Streets and places are © OpenStreetMap contributors (https://www.openstreetmap.org/copyright).";
const ESTIMATED_WALKS =
  "Walking times are estimates, at one second for each metre in a straight line.";

/** By the city's map, if that can be had soon. Otherwise the answer says that it goes without. */
export async function walkerFor(
  { city, work, provenance }: QuestionContext,
  isStepFree = false,
): Promise<Walker> {
  const map = await city.streets?.map({ ...work, isOptional: true });
  if (map && !map.ok) provenance.lacks("streets", map.error);
  return await city.walker(map?.ok ? map.value : undefined, isStepFree);
}

/** Says what the walks that an answer gives rest on. */
export function noteWalks(
  provenance: Provenance,
  walks: readonly ({ isEstimated?: boolean } | undefined)[],
): void {
  if (walks.some((walk) => walk?.isEstimated === true)) provenance.warn("method", ESTIMATED_WALKS);
  if (walks.some((walk) => walk?.isEstimated === false)) provenance.warn("method", STREETS_CREDIT);
}
