import { getOrInsert } from "../../domain/collections.ts";
import type { GtfsArchive } from "./archive.ts";
import type { ElevatorKind } from "./format.ts";
import type { GtfsStop } from "./read-stops.ts";

const [STAIRS, ESCALATOR, ELEVATOR] = ["2", "4", "5"];
const ENTRANCE = "2";

interface Pathway {
  from: string;
  to: string;
  elevator?: ElevatorKind;
}

/**
 * By parent station, the kinds of elevator of which any one can fail and still leave every platform
 * a step-free way to an entrance. Outage feeds name units that GTFS does not, so kind is the only join.
 */
export async function readSpareElevators(
  archive: GtfsArchive,
  stopsById: Map<string, GtfsStop>,
): Promise<Map<string, ElevatorKind[]>> {
  const streetLevels = new Set<string>();
  await archive.eachRow("levels.txt", [], (row) => {
    if (Number(row("level_index")) === 0) streetLevels.add(row("level_id"));
  });
  const byStation = new Map<string, Pathway[]>();
  await archive.eachRow("pathways.txt", [], (row) => {
    const [from, to] = [stopsById.get(row("from_stop_id")), stopsById.get(row("to_stop_id"))];
    const mode = row("pathway_mode");
    if (!from || !to || mode === STAIRS || mode === ESCALATOR) return;
    const atStreet = streetLevels.has(from.levelId) || streetLevels.has(to.levelId);
    const elevator = mode !== ELEVATOR ? undefined : atStreet ? "street" : "platform";
    getOrInsert(byStation, from.parentId, () => []).push({ from: from.id, to: to.id, elevator });
  });

  const children = Map.groupBy(stopsById.values(), (stop) => stop.parentId);
  return new Map([...byStation].map(([stationId, pathways]) => {
    const hasSpare = (kind: ElevatorKind): boolean => {
      const elevators = pathways.filter((pathway) => pathway.elevator === kind);
      return elevators.length > 1 &&
        elevators.every((failed) =>
          reachesEveryPlatform(
            children.get(stationId) ?? [],
            pathways.filter((way) => way !== failed),
          )
        );
    };
    return [stationId, (["street", "platform"] as const).filter(hasSpare)];
  }));
}

function reachesEveryPlatform(nodes: GtfsStop[], pathways: Pathway[]): boolean {
  const reached = new Set(
    nodes.filter((node) => node.locationType === ENTRANCE).map((node) => node.id),
  );
  for (const id of reached) {
    for (const { from, to } of pathways) if (from === id || to === id) reached.add(from).add(to);
  }
  return nodes.every((node) => node.locationType !== "0" || reached.has(node.id));
}
