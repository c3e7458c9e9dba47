import assert from "node:assert/strict";

/** Every module that loading `entry` runs, going by its static imports. */
function staticImports(entry, found = new Set()) {
  if (found.has(entry)) return found;
  found.add(entry);
  if (!entry.startsWith("file:")) return found;
  const source = Deno.readTextFileSync(new URL(entry));
  for (const [, name] of source.matchAll(/^import (?!type )[^;]*from "(.+)";/gm)) {
    staticImports(name.startsWith(".") ? new URL(name, entry).href : name, found);
  }
  return found;
}

Deno.test("declaring the tools and the store loads no reader or name matcher", () => {
  const loaded = ["mcp/tools/otp.ts", "otp/trip-store.ts"]
    .flatMap((path) => [...staticImports(import.meta.resolve(`../../${path}`))]);
  const heavy = /otp\/(read|source)\/|trip-table|papaparse|levenshtein/;
  assert.deepEqual(loaded.filter((name) => heavy.test(name)), []);
});
