// Writes the Transit Board as one page. With --check, only says whether that page is up to date.
import { fail } from "./fail.ts";

const ROOT = new URL("../", import.meta.url);
const SOURCE = new URL("static/board/", ROOT);
const PAGE = new URL("static/transit-board.html", ROOT);
const MAX_BYTES = 350_000;

async function bundleScript(): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--platform=browser", "--minify", "static/board/main.tsx"],
    cwd: ROOT,
  }).output();
  const decoder = new TextDecoder();
  if (!success) fail(`The Board could not be bundled:\n${decoder.decode(stderr)}`);
  // Either sequence would change where the HTML parser ends the script.
  return decoder.decode(stdout).replace(/<(?=\/script|!--)/gi, "\\x3c");
}

/** In name order, since a folder's own order differs between file systems. */
function joinStyles(): string {
  const folder = new URL("styles/", SOURCE);
  return [...Deno.readDirSync(folder)].map(({ name }) => name)
    .filter((name) => name.endsWith(".css")).sort()
    .map((name) => Deno.readTextFileSync(new URL(name, folder)))
    .join("").replace(/\/\*.*?\*\//gs, "").replace(/\s+/g, " ");
}

const parts: Record<string, string> = { style: joinStyles(), script: await bundleScript() };
const page = Deno.readTextFileSync(new URL("page.html", SOURCE))
  .replace(/<!-- (style|script) -->/g, (_, tag: string) => `<${tag}>${parts[tag]}</${tag}>`);
const bytes = new TextEncoder().encode(page).length;
if (bytes >= MAX_BYTES) fail(`The Board is ${bytes} bytes, and must stay under ${MAX_BYTES}.`);

if (!Deno.args.includes("--check")) {
  Deno.writeTextFileSync(PAGE, page);
  console.log(`Wrote static/transit-board.html (${Math.round(bytes / 1000)} KB).`);
} else if (await Deno.readTextFile(PAGE).catch(() => "") !== page) {
  fail("static/transit-board.html is out of date. Run `deno task build` and commit it.");
}
