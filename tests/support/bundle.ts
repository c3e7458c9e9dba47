// `deno bundle` downloads esbuild on first use. This needs only what `deno install` fetched.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";

/** Some packages keep a nameless package.json in each subfolder, so the nearest may not do. */
function packageRoot(file) {
  const folder = dirname(file);
  const manifest = join(folder, "package.json");
  const isRoot = existsSync(manifest) && JSON.parse(Deno.readTextFileSync(manifest)).name;
  return isRoot ? folder : packageRoot(folder);
}

/** Deno finds the package in its cache; from inside it, esbuild picks the browser's entry. */
const denoPackages = {
  name: "deno-packages",
  setup(build) {
    build.onResolve({ filter: /^[@a-z]/ }, ({ path, importer, kind, pluginData }) => {
      if (pluginData?.isInsidePackage) return;
      const resolveDir = packageRoot(createRequire(importer).resolve(path));
      return build.resolve(path, { kind, resolveDir, pluginData: { isInsidePackage: true } });
    });
  },
};

export async function bundleForBrowser(entry) {
  try {
    const { outputFiles } = await esbuild.build({
      entryPoints: [fileURLToPath(entry)],
      bundle: true,
      platform: "browser",
      plugins: [denoPackages],
      write: false,
      logLevel: "silent",
    });
    return outputFiles[0].text;
  } finally {
    await esbuild.stop();
  }
}
