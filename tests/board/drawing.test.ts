import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TOOLS } from "../../mcp/tools/all.ts";
import { inkOn, safeColour } from "../../static/board/colour.ts";
import { layOutStrip } from "../../static/board/strip/lanes.ts";
import { isMarked } from "../../static/board/view.ts";
import { VIEWS } from "../../static/board/views/all.ts";
import { mergeBranches } from "../../static/board/views/route.tsx";
import { startWithAgency } from "../support/pretend-agency.ts";

Deno.test("each tool's result has the mark of its own view, and of no other", () => {
  for (const { name, output } of TOOLS) {
    const marked = VIEWS.filter((view) => isMarked(view, output.shape));
    assert.deepEqual(marked.map(({ tool }) => tool), [name]);
  }
});

Deno.test("every paged list can be gone on with", () => {
  for (const { tool, pages } of VIEWS) {
    const { shape } = TOOLS.find(({ name }) => name === tool).output;
    assert.equal(pages in shape, "nextOffset" in shape, tool);
  }
});

Deno.test("a view's filters are arguments of its tool", () => {
  for (const { tool, filters = [] } of VIEWS) {
    const { shape } = TOOLS.find(({ name }) => name === tool).input;
    assert.deepEqual(filters.filter((name) => !(name in shape)), [], tool);
  }
});

Deno.test("badge text changes from white to black where white stops being readable", () => {
  // Black falls short of 4.5 to 1 on the first grey, and white on the second.
  const inks = { "#747474": "#fff", "#777777": "#000", "#0000ff": "#fff", "#00FF00": "#000" };
  for (const [colour, ink] of Object.entries(inks)) assert.equal(inkOn(safeColour(colour)), ink);
  for (const odd of [null, "red", "#fff", "#ffffff;top:0", "url(#ffffff)"]) {
    assert.equal(safeColour(odd), undefined);
  }
});

Deno.test("a strip's track joins exactly the stations that follow each other on a branch", () => {
  const order = [0, 1, 2, 3, 4, 5, 6, 7];
  fc.assert(fc.property(fc.array(fc.subarray(order), { maxLength: 5 }), (branches) => {
    const [drawn, cameFrom] = [[], new Map()];
    for (
      const [row, { lane, arriving, passing, leaving }] of layOutStrip(order, branches).rows
        .entries()
    ) {
      assert.ok(!passing.includes(lane), "no branch runs through a station that it skips");
      for (const from of arriving) drawn.push(`${cameFrom.get(from)}-${row}`);
      for (const to of leaving) cameFrom.set(to, row);
    }
    const hops = branches.flatMap((stops) => stops.slice(1).map((to, at) => `${stops[at]}-${to}`));
    assert.deepEqual(new Set(drawn), new Set(hops));
  }));
});

Deno.test("branches merged by name have New York's real stations, namesakes apart", async () => {
  await using headway = await startWithAgency();
  const { lineLabels } = await headway.call("get_all_stations", { city: "nyc" });
  for (const { line } of lineLabels) {
    const { branches } = await headway.call("get_route_info", { city: "nyc", routeId: line });
    const { stations } = await headway.call("get_stations_by_line", {
      city: "nyc",
      lineCode: line,
    });
    const { order } = mergeBranches(branches.map(({ stations }) => stations));
    const names = (stops) => stops.map(({ name }) => name).sort();
    assert.deepEqual(names(order), names(stations), line);
  }
});
