import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { ROOT } from "./support/headway.ts";

// Each list runs from the top down. A part imports only from itself and from lower rows.
const TOP = [
  ["main.ts"],
  ["wire-cities.ts"],
  ["routes", "cli"],
  ["mcp", "auth"],
  ["history"],
  ["transit", "otp"],
  ["db"],
  ["domain"],
  ["lib"],
];
const INSIDE = {
  history: [["record", "import", "leave", "forecast"], ["service"], ["store"]],
  transit: [
    ["answers", "agencies"],
    ["city", "routing"],
    ["realtime"],
    ["places"],
    ["streets"],
    ["timetable"],
    ["feeds"],
  ],
  otp: [["ingest", "measure"], ["store"]],
};

function* sourceFiles(path) {
  if (path.endsWith(".ts")) return yield path;
  for (const { name, isDirectory } of Deno.readDirSync(ROOT + path)) {
    if (isDirectory || name.endsWith(".ts")) yield* sourceFiles(`${path}/${name}`);
  }
}

const sources = new Map(
  [...TOP.flat(), "config.ts"].flatMap((path) => [...sourceFiles(path)])
    .map((file) => [file, Deno.readTextFileSync(ROOT + file)]),
);

/** Static, dynamic and type imports alike. */
const importsOf = (file) =>
  [...sources.get(file).matchAll(/(?:from|import\(?)\s*"(\.[^"]+\.ts)"/g)]
    .map(([, path]) => join(dirname(file), path));
const edges = [...sources.keys()].flatMap((from) => importsOf(from).map((to) => [from, to]));

function isAllowed(from, to) {
  const [a, b] = [from.split("/"), to.split("/")];
  const row = (rows, part) => rows.findIndex((parts) => parts.includes(part));
  if (from === "config.ts") return true;
  if (to === "config.ts") return ["main.ts", "wire-cities.ts", "routes"].includes(a[0]);
  if (a[0] === "auth") return ["auth", "domain", "lib"].includes(b[0]);
  if (a[0] !== b[0]) return row(TOP, a[0]) < row(TOP, b[0]);
  const rows = INSIDE[a[0]];
  // A file that lies loose in a layer is shared by all of it, or is its entrance.
  if (!rows || a[1] === b[1] || a.length === 2 || b.length === 2) return true;
  return row(rows, a[1]) < row(rows, b[1]);
}

Deno.test("imports run one way between the layers", () => {
  assert.ok(edges.length > 500);
  assert.deepEqual(edges.filter(([from, to]) => !isAllowed(from, to)), []);
});

Deno.test("no file imports itself, by however long a way", () => {
  const cleared = new Set();
  function visit(file, way) {
    assert.ok(!way.includes(file), [...way.slice(way.indexOf(file)), file].join(" -> "));
    if (cleared.has(file)) return;
    for (const next of importsOf(file)) visit(next, [...way, file]);
    cleared.add(file);
  }
  for (const file of sources.keys()) visit(file, []);
});

Deno.test("only the wiring imports an agency, and only the protocol's layers know the protocol", () => {
  const agencyOf = (file) => /^transit\/agencies\/([^/]+)/.exec(file)?.[1];
  const strays = edges.filter(([from, to]) =>
    agencyOf(to) && !agencyOf(from) && !["main.ts", "wire-cities.ts", "config.ts"].includes(from)
  );
  assert.deepEqual(strays, []);
  const inner = [...sources].filter(([file]) =>
    /^(history|transit|otp|auth|db|domain|lib)\//.test(file)
  );
  const knowing = inner.filter(([, text]) => /from "(hono|@hono|@modelcontextprotocol)/.test(text));
  assert.deepEqual(knowing.map(([file]) => file), []);
});

Deno.test("only db/ knows DuckDB's interface, or signs a bucket's requests", () => {
  const knowing = [...sources].filter(([, text]) =>
    /"(@duckdb\/|aws4fetch)|database\.(connection|duckdb)/.test(text)
  );
  assert.deepEqual(new Set(knowing.map(([file]) => dirname(file))), new Set(["db"]));
});

Deno.test("generic code names no agency or city", () => {
  const local = /\b(WMATA|MTA|BART|LIRR|nyc|dc|New York|Washington|Manhattan|Broadway|uptown)\b/i;
  const naming = [...sources].filter(([file, text]) =>
    /^(history|transit|otp|db|domain|lib)\//.test(file) && !file.startsWith("transit/agencies/") &&
    local.test(text)
  );
  assert.deepEqual(naming.map(([file, text]) => `${file}: ${local.exec(text)[0]}`), []);
});

Deno.test("a server's start does not load the command line's parser", () => {
  const parsing = [...sources].filter(([, text]) => text.includes('from "commander"'));
  assert.deepEqual(new Set(parsing.map(([file]) => dirname(file))), new Set(["cli"]));
  assert.doesNotMatch(sources.get("main.ts"), /^import (?!type).*"\.\/cli\//m);
});
