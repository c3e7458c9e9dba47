import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { NumberedCsvReader } from "../../lib/csv.ts";
import { figures, HEADER, SAMPLE, toolsFor, toolsForRows, trip } from "./support.ts";

const RUNS = { seed: 20260615, numRuns: 15 };

const tripSpec = fc.record({
  id: fc.nat(15),
  delay: fc.oneof(fc.integer({ min: -900, max: 3000 }), fc.constantFrom(600, 601)),
  day: fc.constantFrom("2026-06-14", "2026-06-15", "2026-06-16"),
  route: fc.constantFrom("R-1", "R-2", "R-10"),
  vehicle: fc.constantFrom("V0", "V1", "V2"),
  hour: fc.integer({ min: 20, max: 23 }),
  fate: fc.constantFrom("ran", "ran", "ran", "cancelled", "faulty"),
});
/** Trips, of which the first few are given twice. */
const exportSpec = fc.tuple(
  fc.array(tripSpec, { minLength: 1, maxLength: 40, size: "max" }),
  fc.nat(4),
)
  .map(([trips, repeats]) => [...trips, ...trips.slice(0, repeats)]);

const rowOf = (spec) =>
  `${trip(spec.id, spec.delay, spec)}${spec.fate === "faulty" ? "?" : ""},${
    spec.fate === "cancelled"
  }`;
const textOf = (specs) => [`${HEADER},cancelled`, ...specs.map(rowOf)].join("\n");
const distinct = (specs) => [...new Map(specs.map((spec) => [rowOf(spec), spec])).values()];

Deno.test("the counts add up, and each is what the rows say", () =>
  fc.assert(
    fc.asyncProperty(exportSpec, async (specs) => {
      const tools = toolsFor(textOf(specs));
      for (const route of [undefined, specs[0].route]) {
        const asked = specs.filter((spec) => !route || spec.route === route);
        const met = (fate) => distinct(asked).filter((spec) => spec.fate === fate).length;
        const s = await tools.summary({ route });
        const parts = [s.valid_trips, s.quarantined_trips, s.cancelled_trips, s.duplicate_trips];
        assert.deepEqual(parts.slice(0, 3), [met("ran"), met("faulty"), met("cancelled")]);
        assert.deepEqual([s.total_trips, parts.reduce((a, b) => a + b)], [
          asked.length,
          asked.length,
        ]);
        for (const by of ["day", "week", "weekday", "hour", "vehicle"]) {
          const { groups } = await tools.breakdown({ route, by });
          assert.equal(groups.reduce((sum, group) => sum + group.late_trips, 0), s.late_trips);
        }
      }
    }),
    RUNS,
  ));

Deno.test("row order, separator and vehicle names change no figure", () => {
  const shuffled = exportSpec.chain((specs) =>
    fc.tuple(fc.constant(specs), fc.shuffledSubarray(specs, { minLength: specs.length }))
  );
  const everyFigure = async (tools) =>
    [await tools.summary(), await tools.rank(), await tools.breakdown({ by: "hour" })].map(figures);
  const watched = SAMPLE.match(/TRIP_090,(?:[^,]*,){3}([^,]*)/)[1];
  return fc.assert(
    fc.asyncProperty(
      shuffled,
      fc.constantFrom(";", "\t", "|"),
      async ([specs, others], separator) => {
        const resaved = textOf(others).replaceAll(",", separator).replaceAll("V0", watched)
          .replaceAll("V1", "Ω");
        assert.deepEqual(
          await everyFigure(toolsFor(resaved)),
          await everyFigure(toolsFor(textOf(specs))),
        );
      },
    ),
    RUNS,
  );
});

Deno.test("percentiles, late trips and overlaps agree with naive versions", () =>
  fc.assert(
    fc.asyncProperty(exportSpec, async (specs) => {
      const tools = toolsForRows(specs.map((spec, at) => trip(at, spec.delay, spec)));
      const sorted = specs.map((spec) => spec.delay).sort((a, b) => a - b);
      const naive = (share) => {
        const rank = share * (sorted.length - 1);
        return (sorted[Math.floor(rank)] * (1 - rank % 1) + sorted[Math.ceil(rank)] * (rank % 1)) /
          60;
      };
      const summary = await tools.summary();
      const { cause } = await tools.breakdown({ by: "day" });
      const pairs = [[summary.median_delay_min, 0.5], [summary.p90_delay_min, 0.9], [
        summary.max_delay_min,
        1,
      ], [cause.median_en_route_loss_min, 0.5]];
      for (const [shown, share] of pairs) assert.ok(Math.abs(shown - naive(share)) < 0.05001);
      assert.equal(summary.late_trips, sorted.filter((delay) => delay > 600).length);

      const start = (spec) => Date.parse(spec.day) / 1000 + spec.hour * 3600;
      const endsAfterStartOf = (a, b) => start(a) + 3600 + a.delay > start(b);
      const overlapping = specs.filter((a, at) =>
        specs.some((b, other) =>
          at !== other && a.vehicle === b.vehicle && endsAfterStartOf(a, b) &&
          endsAfterStartOf(b, a)
        )
      );
      assert.equal((await tools.quality()).overlapping_trips, overlapping.length);
    }),
    RUNS,
  ));

Deno.test("the reader never throws, on any bytes or on a damaged export", () => {
  const opening = fc.constantFrom("", "PK\x03\x04", "\xff\xfe", `${HEADER}\n`);
  const noise = fc.tuple(opening, fc.uint8Array({ maxLength: 400, size: "max" }))
    .map(([start, rest]) => Buffer.concat([Buffer.from(start, "latin1"), rest]));
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",\n\r09:-+')));
  const damaged = fc.array(fc.tuple(fc.nat(2999), byte), { maxLength: 60, size: "max" }).map(
    (changes) => {
      const bytes = Buffer.from(SAMPLE.slice(0, 3000));
      for (const [at, value] of changes) bytes[at] = value;
      return bytes;
    },
  );
  const profile = fc.constantFrom(undefined, { timezone: "Europe/Berlin", clock: "seconds" });
  return fc.assert(
    fc.asyncProperty(fc.oneof(noise, damaged), profile, async (bytes, settings) => {
      const tools = toolsFor(bytes, settings);
      for (
        const name of ["route_otp_summary", "list_late_trips", "data_quality_report", "rank_routes"]
      ) {
        const result = await tools.run(name);
        assert.ok(result.ok || /^"trips\.csv" /.test(result.error.message), result.error?.message);
      }
    }),
    { ...RUNS, numRuns: 100 },
  );
});

Deno.test("where text is cut into pieces changes no row and no line number", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", ",", '"', "\n", "\r"),
    maxLength: 40,
    size: "max",
  });
  const rowsOf = (pieces) => {
    const reader = new NumberedCsvReader(",");
    return [...pieces, ""].flatMap((piece, at) => {
      const { rows, lines } = reader.read(piece, at === pieces.length);
      return rows.map((cells, row) => [lines[row], cells]).filter(([, cells]) => cells.join(""));
    });
  };
  fc.assert(
    fc.property(text, text, (a, b) => assert.deepEqual(rowsOf([a, b]), rowsOf([a + b]))),
    { ...RUNS, numRuns: 2000 },
  );
});
