import { getOrInsert } from "../../../lib/collections.ts";
import type { GtfsArchive } from "./archive.ts";
import { BOARDING_AREA, ENTRANCE, type GtfsStop } from "./read-stops.ts";

const STAIRS = "2";
const ESCALATOR = "4";
/** The steepest that the GTFS reference gives for a hand-propelled wheelchair. */
const STEEPEST_SLOPE = 0.083;
/** For a pathway that has neither a time nor a length, among others that are timed. */
const UNTIMED_SECONDS = 20;

interface Pathway {
  to: string;
  seconds: number;
  isTimed: boolean;
}

type Graph = Map<string, Pathway[]>;

/** What `pathways.txt` says of getting about a station. Platforms go by their index. */
export interface Pathways {
  /** For platforms that pathways join to an entrance: whether one is step-free, both ways. */
  fromStreet: Map<number, boolean>;
  /** By id, for entrances that pathways join to a platform: the same. */
  toPlatforms: Map<string, boolean>;
  stepsBetween: [number, number][];
  /** From, to and seconds, where the quickest way has a `traversal_time`. */
  times: [number, number, number][];
}

export async function readPathways(
  archive: GtfsArchive,
  platforms: readonly GtfsStop[],
  stopsById: ReadonlyMap<string, GtfsStop>,
): Promise<Pathways> {
  const { anyWay, stepFree } = await readGraphs(archive, stopsById);
  const indexOf = new Map(platforms.map(({ id }, index) => [id, index]));
  const found: Pathways = {
    fromStreet: new Map(),
    toPlatforms: new Map(),
    stepsBetween: [],
    times: [],
  };
  platforms.forEach(({ id }, from) => {
    if (!anyWay.has(id)) return;
    const reached = quickestWays(anyWay, id);
    const withoutSteps = quickestWays(stepFree, id);
    for (const [other, { seconds, isTimed }] of reached) {
      const to = indexOf.get(other);
      if (to === undefined) continue;
      if (!withoutSteps.has(other)) found.stepsBetween.push([from, to]);
      if (isTimed) found.times.push([from, to, Math.round(seconds)]);
    }
    const entrances = [...reached.keys()].filter((other) =>
      stopsById.get(other)?.locationType === ENTRANCE
    );
    if (entrances.length === 0) return;
    const usable = entrances.filter((entrance) => stopsById.get(entrance)!.stepFree !== false);
    const waysOut = usable.filter((entrance) => withoutSteps.has(entrance));
    const waysIn = usable.filter((entrance) => quickestWays(stepFree, entrance).has(id));
    found.fromStreet.set(from, waysOut.length > 0 && waysIn.length > 0);
    for (const entrance of entrances) {
      const isStepFree = waysIn.includes(entrance) && waysOut.includes(entrance);
      found.toPlatforms.set(entrance, found.toPlatforms.get(entrance) || isStepFree);
    }
  });
  return found;
}

async function readGraphs(
  archive: GtfsArchive,
  stopsById: ReadonlyMap<string, GtfsStop>,
): Promise<{ anyWay: Graph; stepFree: Graph }> {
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
    const [time, meters] = ["traversal_time", "length"].map((name) => Math.abs(Number(row(name))));
    const cost = { seconds: time || meters || UNTIMED_SECONDS, isTimed: time > 0 };
    for (const graph of hasSteps ? [anyWay] : [anyWay, stepFree]) {
      getOrInsert(graph, from, () => []).push({ to, ...cost });
      if (row("is_bidirectional") === "1") {
        getOrInsert(graph, to, () => []).push({ to: from, ...cost });
      }
    }
  });
  return { anyWay, stepFree };
}

/** To everywhere that can be reached. A station is small, so a place is simply visited again when it improves. */
function quickestWays(graph: Graph, start: string): Map<string, Pathway> {
  const queue: Pathway[] = [{ to: start, seconds: 0, isTimed: false }];
  const best = new Map([[start, queue[0]]]);
  for (const way of queue) {
    for (const { to, seconds, isTimed } of graph.get(way.to) ?? []) {
      const longer = { to, seconds: way.seconds + seconds, isTimed: way.isTimed || isTimed };
      if (longer.seconds >= (best.get(to)?.seconds ?? Infinity)) continue;
      best.set(to, longer);
      queue.push(longer);
    }
  }
  return best;
}
