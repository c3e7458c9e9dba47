import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import type { Browser, Frame, Page } from "playwright-core";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const executablePath = Deno.env.get("CHROMIUM_PATH") ||
  (Deno.env.get("PATH") ?? "").split(delimiter)
    .flatMap((folder) => PROGRAMS.map((program) => join(folder, program)))
    .find((path) => existsSync(path));

/**
 * Options for a test that needs Chromium: `Deno.test("name", needsBrowser, async () => {})`.
 * Without Chromium it is skipped, except in CI, where it fails.
 */
export const needsBrowser = {
  ignore: !executablePath && !Deno.env.get("CI"),
  // Playwright keeps timers and pipes of its own past `close()`.
  sanitizeOps: false,
  sanitizeResources: false,
};

/** A headless Chromium that can reach loopback and nothing else. */
export async function launchBrowser(): Promise<Browser> {
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it or set CHROMIUM_PATH.");
  // On import, Playwright's copy of is-wsl looks in /proc, which tests may not read. This skips it.
  Deno.env.set("__IS_WSL_TEST__", "1");
  const { chromium } = await import("playwright-core");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    ],
  });
}

/** What axe finds wrong with a page or frame, as "impact rule: elements". Works under any CSP. */
export async function accessibilityFindings(target: Page | Frame): Promise<string[]> {
  await target.evaluate(axe.source);
  const { violations } = await target.evaluate<axe.AxeResults>("axe.run({ iframes: false })");
  return violations.map(({ impact, id, nodes }) =>
    `${impact} ${id}: ${nodes.map((node) => node.target).join(", ")}`
  );
}
