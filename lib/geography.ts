export interface Point {
  lat: number;
  lon: number;
}

const EARTH_RADIUS_METERS = 6_371_000;
const RADIANS = Math.PI / 180;

/** Great-circle distance. */
export function metersBetween(a: Point, b: Point): number {
  const chord = Math.sin((b.lat - a.lat) * RADIANS / 2) ** 2 +
    Math.cos(a.lat * RADIANS) * Math.cos(b.lat * RADIANS) *
      Math.sin((b.lon - a.lon) * RADIANS / 2) ** 2;
  return 2 * EARTH_RADIUS_METERS * Math.asin(Math.min(1, Math.sqrt(chord)));
}

export function nearestFirst<T extends Point>(
  origin: Point,
  places: readonly T[],
): { place: T; meters: number }[] {
  return places.map((place) => ({ place, meters: metersBetween(origin, place) }))
    .sort((a, b) => a.meters - b.meters);
}

/** Feeds put a stop at 0,0 when they do not know where it is. */
export function isPlaced({ lat, lon }: Point): boolean {
  return Number.isFinite(lat + lon) && (lat !== 0 || lon !== 0);
}

export function isWithin(a: Point, b: Point, meters: number): boolean {
  return isPlaced(a) && isPlaced(b) && metersBetween(a, b) <= meters;
}

/** For two places that are known to be joined, though the map may lack one. */
export function metersIfPlaced(a: Point, b: Point): number {
  return isPlaced(a) && isPlaced(b) ? metersBetween(a, b) : 0;
}

export function meanOf(points: readonly Point[]): Point {
  let [lat, lon] = [0, 0];
  for (const point of points) {
    lat += point.lat;
    lon += point.lon;
  }
  return { lat: lat / points.length, lon: lon / points.length };
}
