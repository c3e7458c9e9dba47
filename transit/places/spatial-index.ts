import Flatbush from "flatbush";
import { isPlaced, metersBetween, type Point } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import type { Network, Station } from "../timetable/network.ts";

/** Slightly under the true figure, so that the box searched always holds the circle. */
const METERS_A_DEGREE = 111_000;

export interface Near {
  station: Station;
  meters: number;
}

const indexOf = perValue(({ stations }: Network) => {
  const index = new Flatbush(stations.length);
  for (const { lon, lat } of stations) index.add(lon, lat);
  index.finish();
  return index;
});

/** The stations of these networks within a straight-line distance of a point, nearest first. */
export function stationsWithin(networks: readonly Network[], point: Point, radius: number): Near[] {
  if (!isPlaced(point)) return [];
  const { lat, lon } = point;
  const north = radius / METERS_A_DEGREE;
  const east = north / Math.cos(lat * Math.PI / 180);
  return networks.flatMap((network) =>
    indexOf(network).search(lon - east, lat - north, lon + east, lat + north).map((index) => {
      const station = network.stations[index];
      return { station, meters: metersBetween(point, station) };
    })
  ).filter(({ station, meters }) => meters <= radius && isPlaced(station)).sort((a, b) =>
    a.meters - b.meters
  );
}
