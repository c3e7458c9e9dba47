import assert from "node:assert/strict";
import polyline from "@mapbox/polyline";
import * as fc from "fast-check";
import { metersBetween } from "../../../lib/geography.ts";
import { sum } from "../../../lib/statistics.ts";
import { compileStreets } from "../../../transit/streets/compile/compile.ts";
import { placesNamed } from "../../../transit/streets/map-places.ts";
import { StreetMap } from "../../../transit/streets/street-map.ts";
import { Walker } from "../../../transit/streets/walker.ts";
import { gridTown, offset, osmPbf } from "../../support/osm.ts";

const CORNER = { lat: 42, lon: -72 };

async function mapOf(nodes, ways) {
  const path = Deno.makeTempFileSync();
  Deno.writeFileSync(path, osmPbf(nodes, ways));
  const compiled = await compileStreets(path).finally(() => Deno.removeSync(path));
  return new StreetMap(compiled.value);
}

function plainDijkstra(nodes, ways, start) {
  const meters = nodes.map((_, node) => node === start ? 0 : Infinity);
  const open = new Set(nodes.keys());
  while (open.size > 0) {
    const nearest = [...open].reduce((a, b) => meters[b] < meters[a] ? b : a);
    open.delete(nearest);
    for (const way of ways.filter((one) => one.nodes.includes(nearest))) {
      const other = way.nodes[0] + way.nodes[1] - nearest;
      meters[other] = Math.min(
        meters[other],
        meters[nearest] + metersBetween(nodes[nearest], nodes[other]),
      );
    }
  }
  return meters;
}

Deno.test("on random maps, a walk is as long as a plain Dijkstra's, and its path as long as the walk", async () => {
  const KINDS = [{ highway: "footway" }, { highway: "steps" }, { highway: "motorway" }, {
    highway: "service",
    access: "private",
  }];
  const maps = fc.record({
    spots: fc.uniqueArray(fc.nat(899), { minLength: 4, maxLength: 30 }),
    order: fc.array(fc.nat(), { minLength: 30, maxLength: 30 }),
    more: fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(3)), { maxLength: 40 }),
    limit: fc.integer({ min: 200, max: 4000 }),
    isStepFree: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(maps, async ({ spots, order, more, limit, isStepFree }) => {
      // Off the grid's lines, so that no way runs through a node that is not its own.
      const nodes = spots.map((spot) =>
        offset(
          CORNER,
          spot % 30 * 40 + Math.sin(spot) * 15,
          Math.floor(spot / 30) * 40 + Math.cos(spot * 7) * 15,
        )
      );
      const ways = [
        ...nodes.slice(1).map((_, at) => ({
          nodes: [order[at] % (at + 1), at + 1],
          tags: KINDS[0],
        })),
        ...more.map(([a, b, kind]) => ({
          nodes: [a % nodes.length, b % nodes.length],
          tags: KINDS[kind],
        })),
      ];
      const walker = new Walker(await mapOf(nodes, ways), undefined, isStepFree);
      const expected = plainDijkstra(
        nodes,
        ways.filter(({ tags }) => KINDS.indexOf(tags) < (isStepFree ? 1 : 2)),
        0,
      );
      walker.walksTo(nodes[0], nodes, { street: limit, straight: 0 }).forEach((walk, at) => {
        if (!walk) return assert.ok(expected[at] > limit - 2);
        assert.ok(
          Math.abs(walk.meters - expected[at]) <= 2,
          `${walk.meters} m, not ${expected[at]}`,
        );
        const points = polyline.decode(walker.directions(nodes[0], nodes[at], walk.meters).path)
          .map(([lat, lon]) => ({ lat, lon }));
        const length = sum(
          points.slice(1).map((point, before) => metersBetween(points[before], point)),
        );
        assert.ok(Math.abs(length - walk.meters) <= 2 * points.length);
      });
    }),
    { seed: 27, numRuns: 60 },
  );
});

Deno.test("places are found as people type them, and never guessed", async (t) => {
  const { nodes, ways } = gridTown(CORNER, { blocks: 24 });
  const at = (east, north, tags) => nodes.push({ ...offset(CORNER, east, north), tags });
  const house = (number, street) => ({ "addr:housenumber": number, "addr:street": street });
  at(100, 410, house("11", "West 5th Street"));
  at(200, 410, house("31", "West 5th Street"));
  at(900, 410, house("11", "East 5th Street"));
  at(500, 700, house("37-12", "Avenue of the Americas"));
  at(600, 600, house("160", "Rua João Teodoro"));
  at(300, 300, { name: "The Algonquin", tourism: "hotel" });
  for (const east of [0, 2000]) at(east, 50, { name: "Joe's Coffee", amenity: "cafe" });
  const map = await mapOf(nodes, ways);
  for (
    const [text, ...expected] of [
      ["11 W. Fifth St, Riverton, MA 01234", [100, 410]],
      ["11 west 5 st Riverton", [100, 410]],
      ["21 W 5th St", [150, 410]],
      ["11 5th Street", [100, 410], [900, 410]],
      ["37-12 Avenue of the Americas", [500, 700]],
      ["rua joao teodoro 160", [600, 600]],
      ["4th Ave & 7th St", [300, 600]],
      ["Algonquin Hotel", [300, 300]],
      ["joes coffee", [0, 50], [2000, 50]],
      ["22 W 5th St"],
      ["999 W 5th St"],
      ["4th St & 7th St"],
      ["Algonquin Bakery"],
    ]
  ) {
    await t.step(text, () => {
      const found = placesNamed(map, text);
      assert.equal(found.length, expected.length);
      expected.forEach((spot, index) =>
        assert.ok(metersBetween(found[index], offset(CORNER, ...spot)) < 3)
      );
    });
  }
});
