import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import type axe from "axe-core";
import type { Browser, Frame, Page } from "playwright-core";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const DISABLED_FEATURES = [
  // Even headless, each window would spend a second on its address bar's pop-ups.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // This list replaces Playwright's, so those of its own that bear on these pages are repeated.
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
];

/** A frame keeps its sandbox but shares its page's process, and so its compiled scripts. */
export const ONE_RENDERER = "--disable-site-isolation-trials";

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
export async function launchBrowser(...flags: string[]): Promise<Browser> {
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
      `--disable-features=${DISABLED_FEATURES}`,
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
      ...flags,
    ],
  });
}

/** What axe finds wrong with a page or frame, as "impact rule: elements". Works under any CSP. */
export async function accessibilityFindings(target: Page | Frame): Promise<string[]> {
  if (!await target.evaluate("'axe' in globalThis")) {
    const path = createRequire(import.meta.url).resolve("axe-core/axe.min.js");
    await target.evaluate(`${await Deno.readTextFile(path)}; undefined`);
  }
  // Every rule runs, but describing each element that passes would take most of the time.
  const violations = await target.evaluate<axe.Result[]>(
    `axe.run({ iframes: false, resultTypes: ["violations"] }).then((all) => all.violations)`,
  );
  return violations.map(({ impact, id, nodes }) =>
    `${impact} ${id}: ${nodes.map((node) => node.target).join(", ")}`
  );
}
