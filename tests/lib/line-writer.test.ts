import assert from "node:assert/strict";
import { LineWriter } from "../../lib/line-writer.ts";

Deno.test("lines come out whole and in order, through short writes and a busy pipe", async () => {
  const bytes = [];
  let writes = 0;
  const writer = new LineWriter({
    write(given) {
      if (++writes === 2) return Promise.reject(new Deno.errors.WouldBlock());
      bytes.push(...given.subarray(0, 3));
      return Promise.resolve(Math.min(given.length, 3));
    },
  });
  for (const line of ["één", "two", "three"]) writer.write(line);
  await writer.flush();
  assert.equal(new TextDecoder().decode(new Uint8Array(bytes)), "één\ntwo\nthree\n");
});

Deno.test("what a stalled reader misses is bounded, and counted", async () => {
  const resumed = Promise.withResolvers();
  let text = "";
  const writer = new LineWriter({
    async write(bytes) {
      await resumed.promise;
      text += new TextDecoder().decode(bytes);
      return bytes.length;
    },
  });
  for (let line = 0; line < 5000; line++) writer.write("x".repeat(999));
  resumed.resolve();
  await writer.flush();
  const lines = text.trimEnd().split("\n");
  assert.deepEqual([lines.length, lines.at(-1)], [
    4001,
    '{"event":"log_lines_dropped","lines":1000}',
  ]);
});
