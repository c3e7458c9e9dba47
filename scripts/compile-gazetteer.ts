// Compiles GeoNames' cities15000.txt and admin1CodesASCII.txt into the gazetteer that Headway ships.
import { gzipSync } from "node:zlib";
import { unique } from "../lib/collections.ts";
import { GAZETTEER, townKey } from "../transit/city/catalog/gazetteer.ts";

/** A smaller town is rarely called anything but its own name, or that in another script. */
const WITH_ALL_NAMES = 50_000;

if (Deno.args.length !== 2) {
  console.error(
    "Usage: deno run -RW scripts/compile-gazetteer.ts cities15000.txt admin1CodesASCII.txt",
  );
  Deno.exit(1);
}
const [cities, regionRows] = Deno.args.map((path) =>
  Deno.readTextFileSync(path).trim().split("\n").map((line) => line.split("\t"))
);
const regions = new Map(regionRows.map(([code, name]) => [code, name]));
const codes = new Set<string>();
const lines = cities.sort((a, b) => +b[14] - +a[14]).flatMap((row) => {
  const [, , , others, lat, lon, , , country, , regionCode] = row;
  // "Washington, D.C." is Washington.
  const [name, ascii] = [row[1], row[2]].map((text) => text.split(",")[0]);
  const slug = (...parts: string[]): string => townKey(parts.join(" ")).replaceAll(" ", "-");
  const forms = [
    ...country === "US" ? [] : [slug(ascii, country)],
    slug(ascii, regionCode, country),
  ];
  const code = forms.find((form) => !codes.has(form));
  if (!code) return [];
  codes.add(code);
  const kept = others.split(",").filter((other) =>
    +row[14] >= WITH_ALL_NAMES || country === "JP" && /\p{sc=Han}/u.test(other)
  );
  const names = unique([name, ascii, ...kept].map(townKey)).filter(Boolean);
  const region = regions.get(`${country}.${regionCode}`) ?? "";
  return [
    [
      code,
      name,
      region,
      regionCode,
      country,
      (+lat).toFixed(3),
      (+lon).toFixed(3),
      row[14],
      `|${names.join("|")}|`,
    ].join("\t"),
  ];
});
await Deno.writeFile(GAZETTEER, gzipSync(lines.join("\n"), { level: 9 }));
console.log(`${lines.length} towns`);
