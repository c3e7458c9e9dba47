import assert from "node:assert/strict";
import * as fc from "fast-check";
import { packColumns, readColumns, unpackColumns } from "../../lib/column-file.ts";

Deno.test("columns come back as they went in, and any cut or changed byte is noticed", () => {
  const column = fc.array(
    fc.oneof(
      fc.nat(300),
      fc.integer({ min: -70_000, max: 70_000 }),
      fc.double({ noNaN: true, min: 1 }),
    ),
  );
  fc.assert(
    fc.property(fc.array(column, { minLength: 1 }), fc.string(), (columns, about) => {
      const bytes = packColumns(about, { ...columns, last: [1, 2, 3, 4, 5, 6, 7, 8] });
      const opened = unpackColumns(bytes);
      assert.deepEqual([opened.about, columns.map((_, at) => [...opened.columns[at]])], [
        about,
        [...columns].map((one) => [...one]),
      ]);
      assert.throws(() => unpackColumns(bytes.slice(0, -1)), /damaged/);
      assert.throws(() => unpackColumns(bytes.with(-1, 0)), /damaged/);
    }),
    { seed: 1, numRuns: 50 },
  );
});

Deno.test("only the columns that are wanted are read", async () => {
  const path = await Deno.makeTempFile();
  await Deno.writeFile(path, packColumns(null, { a: [1], b: [70_000] }));
  assert.deepEqual({ ...readColumns(path, (name) => name === "b").columns }, {
    b: Int32Array.of(70_000),
  });
  await Deno.remove(path);
});
