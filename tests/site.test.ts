import assert from "node:assert/strict";
import { siteRoutes } from "../routes/site.ts";
import { accessibilityFindings, launchBrowser, needsBrowser } from "./support/browser.ts";

const site = {
  origin: "https://transit.example",
  signIn: true,
  cities: [{ code: "nyc", name: "New York" }, { code: "bay", name: "<Bay> Area" }],
};
const CLAUDE_COMMAND = "claude mcp add --transport http headway https://transit.example/mcp";

Deno.test("the site tells how to connect to this server, and what it keeps", async () => {
  const html = await (await siteRoutes(site).request("/")).text();
  const expected = [
    CLAUDE_COMMAND,
    "codex mcp add headway --url https://transit.example/mcp",
    "&lt;Bay&gt; Area",
    "GitHub user name and id",
    "WMATA",
  ];
  for (const text of expected) assert.ok(html.includes(text), text);
});

Deno.test("without sign-in, the site says nothing of GitHub", async () => {
  const html = await (await siteRoutes({ ...site, signIn: false }).request("/")).text();
  assert.doesNotMatch(html, /GitHub|mcp login|false/);
  assert.match(html, /runs without sign-in/);
});

Deno.test("assets are revalidated by ETag, and no other file is served", async () => {
  const routes = siteRoutes(site);
  const { headers } = await routes.request("/assets/site.css");
  const again = { headers: { "if-none-match": headers.get("etag")! } };
  assert.equal((await routes.request("/assets/site.css", again)).status, 304);
  assert.equal((await routes.request("/assets/..%2Fconfig.ts")).status, 404);
});

Deno.test("in Chromium the site is accessible, fits 320 px and copies", needsBrowser, async () => {
  const address = { hostname: "127.0.0.1", port: 0, onListen() {} };
  await using server = Deno.serve(address, siteRoutes(site).fetch);
  await using browser = await launchBrowser();
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  const problems: string[] = [];
  page.on("console", (message) => problems.push(message.text()));
  await page.goto(`http://127.0.0.1:${server.addr.port}/`);
  assert.deepEqual(problems, []);

  for (const [width, colorScheme] of [[1280, "light"], [320, "dark"]] as const) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await accessibilityFindings(page), []);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
  }
  await page.getByRole("button", { name: "Copy: Claude Code" }).click();
  await page.getByRole("status").getByText("Copied").waitFor();
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), CLAUDE_COMMAND);
});
