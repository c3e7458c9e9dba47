import { getOrInsert } from "../../../lib/collections.ts";
import type { GtfsArchive } from "./archive.ts";
import { BOARDING_AREA, ENTRANCE, type GtfsStop } from "./read-stops.ts";

const STAIRS = "2";
const ESCALATOR = "4";
/** The steepest that the GTFS reference gives for a hand-propelled wheelchair. */
const STEEPEST_SLOPE = 0.083;

type Graph = Map<string, string[]>;

/** What `pathways.txt` says of getting about without steps. Platforms go by their index. */
export interface PathwayAccess {
  /** For platforms that pathways join to an entrance: whether one is step-free, both ways. */
  fromStreet: Map<number, boolean>;
  stepsBetween: [number, number][];
}

export async function readPathways(
  archive: GtfsArchive,
  platforms: readonly GtfsStop[],
  stopsById: ReadonlyMap<string, GtfsStop>,
): Promise<PathwayAccess> {
  const anyWay: Graph = new Map();
  const stepFree: Graph = new Map();
  // Pathways to a platform's boarding areas are pathways to the platform.
  const nodeOf = (id: string): string => {
    const stop = stopsById.get(id);
    return stop?.locationType === BOARDING_AREA ? stop.parentId : id;
  };
  await archive.eachRow("pathways.txt", [], (row) => {
    const from = nodeOf(row("from_stop_id"));
    const to = nodeOf(row("to_stop_id"));
    const hasSteps = [STAIRS, ESCALATOR].includes(row("pathway_mode")) ||
      Math.abs(Number(row("stair_count"))) > 0 ||
      Math.abs(Number(row("max_slope"))) > STEEPEST_SLOPE;
    for (const graph of hasSteps ? [anyWay] : [anyWay, stepFree]) {
      getOrInsert(graph, from, () => []).push(to);
      if (row("is_bidirectional") === "1") getOrInsert(graph, to, () => []).push(from);
    }
  });

  const indexOf = new Map(platforms.map(({ id }, index) => [id, index]));
  const access: PathwayAccess = { fromStreet: new Map(), stepsBetween: [] };
  platforms.forEach(({ id }, from) => {
    if (!anyWay.has(id)) return;
    const reached = [...reachable(anyWay, id)];
    const withoutSteps = reachable(stepFree, id);
    for (const other of reached) {
      const to = indexOf.get(other);
      if (to !== undefined && !withoutSteps.has(other)) access.stepsBetween.push([from, to]);
    }
    const entrances = reached.filter((other) => stopsById.get(other)?.locationType === ENTRANCE);
    if (entrances.length === 0) return;
    const usable = entrances.filter((entrance) => stopsById.get(entrance)!.stepFree !== false);
    const hasWayOut = usable.some((entrance) => withoutSteps.has(entrance));
    const hasWayIn = usable.some((entrance) => reachable(stepFree, entrance).has(id));
    access.fromStreet.set(from, hasWayOut && hasWayIn);
  });
  return access;
}

function reachable(graph: Graph, start: string): Set<string> {
  const seen = new Set([start]);
  for (const node of seen) for (const next of graph.get(node) ?? []) seen.add(next);
  return seen;
}
