// Simplifies the outlines of New York's boroughs (the city's nybb.geojson) into the shoreline that Headway ships.
import simplify from "simplify-js";

/** About 10 m. */
const TOLERANCE = 0.0001;
const SMALLEST_ISLAND = 0.001;
/** South, north, west and east of where the outline is the city's border on land, and no shore. */
const BORDERS = [[40.893, 41, -73.9105, -73.83], [40.884, 41, -73.84, -73.795], [
  40.64,
  40.778,
  -73.748,
  -73.69,
], [40.597, 40.612, -73.748, -73.73]];

type Corner = [lon: number, lat: number];

const { features }: { features: { geometry: { coordinates: Corner[][][] } }[] } = JSON.parse(
  Deno.readTextFileSync(Deno.args[0]),
);
const turning = (ring: Corner[]): number =>
  ring.slice(1).reduce((sum, [x, y], at) => sum + (x - ring[at][0]) * (y + ring[at][1]), 0);
// Clockwise round the land, and the other way round a lake.
const rings = features.flatMap(({ geometry }) => geometry.coordinates)
  .flatMap((polygon) =>
    polygon.map((ring, at) => turning(ring) > 0 === (at === 0) ? ring : ring.toReversed())
  );
const keyOf = (a: Corner, b: Corner): string =>
  [...a, ...b].map((degrees) => degrees.toFixed(6)).join();
const edges = new Set(rings.flatMap((ring) => ring.slice(1).map((to, at) => keyOf(ring[at], to))));
const isShore = (from: Corner, to: Corner): boolean =>
  !edges.has(keyOf(to, from)) &&
  !BORDERS.some(([south, north, west, east]) =>
    from[1] > south && from[1] < north && from[0] > west && from[0] < east
  );
const shores = rings.filter((ring) =>
  ring.some(([x, y]) => Math.hypot(x - ring[0][0], y - ring[0][1]) > SMALLEST_ISLAND)
).flatMap((ring) => {
  const lines: Corner[][] = [[]];
  ring.forEach((corner, at) => {
    if (at > 0 && !isShore(ring[at - 1], corner)) lines.push([]);
    lines.at(-1)!.push(corner);
  });
  return lines.filter(({ length }) => length > 1);
}).map((line) =>
  simplify(line.map(([x, y]) => ({ x, y })), TOLERANCE, true).flatMap((
    { x, y },
  ) => [+y.toFixed(5), +x.toFixed(5)])
);
const source = "Simplified from Borough Boundaries, NYC Department of City Planning";
Deno.writeTextFileSync(
  new URL("../data/water/nyc.json", import.meta.url),
  `${JSON.stringify({ source, shores })}\n`,
);
console.log(`${shores.flat().length / 2} points`);
