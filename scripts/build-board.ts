// Writes the Transit Board as one page, and the script of /try, which hosts it. With --check, only
// says whether they are up to date.
import { fail } from "./fail.ts";

const ROOT = new URL("../", import.meta.url);
const SOURCE = new URL("static/board/", ROOT);
const MAX_BYTES = 450_000;

async function bundleScript(entry: string): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--platform=browser", "--minify", entry],
    cwd: ROOT,
  }).output();
  const decoder = new TextDecoder();
  if (!success) fail(`${entry} could not be bundled:\n${decoder.decode(stderr)}`);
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

const parts: Record<string, string> = {
  style: joinStyles(),
  script: await bundleScript("static/board/main.tsx"),
};
const page = Deno.readTextFileSync(new URL("page.html", SOURCE))
  .replace(/<!-- (style|script) -->/g, (_, tag: string) => `<${tag}>${parts[tag]}</${tag}>`);
const bytes = new TextEncoder().encode(page).length;
if (bytes >= MAX_BYTES) fail(`The Board is ${bytes} bytes, and must stay under ${MAX_BYTES}.`);

async function writeOrCheck(path: string, text: string): Promise<void> {
  const file = new URL(path, ROOT);
  if (!Deno.args.includes("--check")) {
    Deno.writeTextFileSync(file, text);
    console.log(`Wrote ${path} (${Math.round(Deno.statSync(file).size / 1000)} KB).`);
  } else if (await Deno.readTextFile(file).catch(() => "") !== text) {
    fail(`${path} is out of date. Run \`deno task build\` and commit it.`);
  }
}

const TRY_NOTICE = `// \`deno task build\` makes this file from static/try/.
// It includes Preact, Zod and the Model Context Protocol SDKs, each under its own licence.
`;
await writeOrCheck("static/transit-board.html", page);
await writeOrCheck("static/try.js", TRY_NOTICE + await bundleScript("static/try/main.tsx"));
