import { join } from "node:path";
import { invalid, messageOf } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";

const ARCHIVE = /\.tar\.xz$/i;
const SNAPSHOT = /\.pb$/i;

/** Paths of files, each list in order of name. */
export interface ImportPaths {
  archives: string[];
  snapshots: string[];
}

/** Sorts files, and those in folders at any depth, by what they hold. */
export async function findImportPaths(paths: readonly string[]): Promise<Result<ImportPaths>> {
  const found = new Set<string>();
  for (const path of paths) {
    try {
      const files = (await filesAt(path)).filter((file) =>
        ARCHIVE.test(file) || SNAPSHOT.test(file)
      );
      if (files.length === 0) {
        return invalid(
          `${path} is no daily archive (*.tar.xz) or snapshot (*.pb), and holds none.`,
        );
      }
      for (const file of files) found.add(file);
    } catch (thrown) {
      return invalid(`Cannot read ${path}: ${messageOf(thrown).split(" (os error")[0]}.`);
    }
  }
  const files = [...found].sort();
  return ok({
    archives: files.filter((file) => ARCHIVE.test(file)),
    snapshots: files.filter((file) => SNAPSHOT.test(file)),
  });
}

async function filesAt(path: string): Promise<string[]> {
  if (!(await Deno.stat(path)).isDirectory) return [path];
  const files: string[][] = [];
  for await (const { name, isDirectory } of Deno.readDir(path)) {
    // Hidden files include the `._` copies that macOS leaves beside real ones.
    if (name.startsWith(".")) continue;
    files.push(isDirectory ? await filesAt(join(path, name)) : [join(path, name)]);
  }
  return files.flat();
}
