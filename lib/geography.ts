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
