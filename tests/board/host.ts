import { TOOLS } from "../../mcp/tools/all.ts";
import { NOW } from "../support/agency/gtfs.ts";
import { launchBrowser, ONE_RENDERER } from "../support/browser.ts";
import { bundleForBrowser } from "../support/bundle.ts";

const VIEWPORT = { width: 760, height: 800 };

let bundled;

/**
 * One browser, and a way to open a pretend chat app in it, one at a time. Use with `await using`.
 * The viewer is in Tokyo, far from any city served.
 */
export async function startBrowser(options) {
  bundled ??= bundleForBrowser(new URL("host-page.js", import.meta.url));
  const [script, browser] = await Promise.all([bundled, launchBrowser(ONE_RENDERER)]);
  const page = await browser.newPage({ locale: "en-US", timezoneId: "Asia/Tokyo", ...options });
  return {
    openHost: (headway) => openHost(page, script, headway),
    [Symbol.asyncDispose]: () => browser.close(),
  };
}

/** A new page is slow to warm up, so the one page is reset. Its clock stands at the feeds' instant. */
async function openHost(page, script, headway) {
  await page.unrouteAll();
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.setViewportSize(VIEWPORT);
  await page.clock.setFixedTime(NOW);
  // Any page of the server's gives the host its origin.
  await page.goto(`${headway.url}/info`);
  await page.evaluate(`document.body.style.margin = 0; ${script}`);

  /** Requests from the frame, breaches of its policy, and errors thrown in it. */
  const problems = [];
  const toolCalls = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (line) => /Content Security/.test(line.text()) && problems.push(line.text()));
  page.on("request", (request) => {
    if (request.frame() !== page.mainFrame()) return problems.push(request.url());
    const { method, params } = request.postDataJSON() ?? {};
    if (method === "tools/call") toolCalls.push([params.name, params.arguments]);
  });

  const send = (method, params) =>
    page.evaluate(([method, params]) => host.bridge[method](params), [method, params]);
  const call = (name, args) =>
    page.evaluate((params) => host.client.callTool(params), { name, arguments: args });

  /** The Board's frame, still waiting for its result. */
  async function mount(name, options = {}) {
    await page.evaluate((options) => host.mount(options), { name, theme: "light", ...options });
    return page.mainFrame().childFrames()[0];
  }

  async function deliver(frame, result) {
    await send("sendToolResult", result);
    await frame.locator(".skeleton").waitFor({ state: "detached" });
  }

  /** Calls a tool and shows its result, as a chat app does. */
  async function show(name, args, options) {
    const frame = await mount(name, options);
    await send("sendToolInput", { arguments: args });
    await deliver(frame, await call(name, args));
    return frame;
  }

  /** By keyboard. Waits until the Board has the reply. */
  async function refresh(frame) {
    const sent = page.waitForEvent("request");
    await frame.getByRole("button", { name: "Refresh" }).press("Enter");
    await sent;
    await frame.locator(".busy").waitFor({ state: "detached" });
  }

  /** Also waits for the host to have been told the Board's new height. */
  async function restyle(frame, theme, width) {
    await page.setViewportSize({ ...VIEWPORT, width });
    await send("sendHostContextChange", { theme });
    await frame.waitForFunction(([theme, width]) => {
      const root = document.documentElement;
      return root.dataset.theme === theme && innerWidth === width &&
        innerHeight === Math.ceil(root.getBoundingClientRect().height);
    }, [theme, width]);
  }

  return {
    ...{ page, problems, toolCalls, send, call, mount, deliver, show, refresh, restyle },
    [Symbol.dispose]() {
      for (const event of ["pageerror", "console", "request"]) page.removeAllListeners(event);
    },
  };
}

/** What a reader sees, on one line. */
export async function textOf(frame, selector = "main") {
  return (await frame.locator(selector).innerText()).replace(/\s+/g, " ");
}

/** Tools' names, ids and instructions to call again, none of which a reader should see. */
export const FOR_THE_MODEL = new RegExp(
  [...TOOLS.map(({ name }) => name), "\\(id ", "nextOffset", "call again", "at [\\d-]{10}T"].join(
    "|",
  ),
);
