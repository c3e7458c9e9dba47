import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { invalid, unavailable } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { clip } from "../../../lib/wording.ts";
import { LIMITS } from "../../limits.ts";
import { count, some } from "../../wording.ts";
import { EXPORT_NAME, NOT_DATA, type Snapshot, type Source } from "./source.ts";

const KINDS = ".csv, .tsv, .txt, .xlsx, .gz or .parquet";

/** A file, or the files directly inside a folder. */
export class LocalSource implements Source {
  /** `advice` says how to name another path. */
  constructor(readonly path: string, readonly advice: string) {}

  async fetchIfChanged(knownVersion: string | undefined): Promise<Result<Snapshot | null>> {
    try {
      const snapshot = await this.#snapshot();
      return snapshot.ok && snapshot.value.version === knownVersion ? ok(null) : snapshot;
    } catch (thrown) {
      return unavailable(
        `The trips at "${basename(this.path)}" cannot be read: ${
          fileProblem(thrown)
        }. ${this.advice}`,
      );
    }
  }

  async #snapshot(): Promise<Result<Snapshot>> {
    const name = clip(basename(this.path));
    const { isFile, isDirectory } = await Deno.stat(this.path);
    if (isFile) return ok(await this.#snapshotOf(name, [this.path], []));
    if (!isDirectory) return invalid(`"${name}" is neither a file nor a folder. ${this.advice}`);

    const entries = (await Array.fromAsync(Deno.readDir(this.path)))
      .map((entry) => entry.isDirectory ? `${entry.name}/` : entry.name)
      .filter((entry) => !NOT_DATA.test(entry)).sort();
    const exports = entries.filter((entry) => EXPORT_NAME.test(entry));
    if (exports.length === 0) {
      return invalid(
        `The folder "${name}" holds no ${KINDS} file. Put the exports directly in it, and save any .xls as .xlsx.`,
      );
    }
    if (exports.length > LIMITS.files) {
      return invalid(
        `The folder "${name}" is over the limit of ${count(LIMITS.files, "file")}. ` +
          "Move the older ones out.",
      );
    }
    const others = entries.filter((entry) => !EXPORT_NAME.test(entry)).map((entry) => clip(entry));
    const warnings = others.length ? [`Not read, being no ${KINDS} file: ${some(others, 5)}.`] : [];
    const paths = exports.map((entry) => join(this.path, entry));
    return ok(await this.#snapshotOf(name, paths, warnings));
  }

  async #snapshotOf(name: string, paths: string[], warnings: string[]): Promise<Snapshot> {
    const stats = await Promise.all(paths.map((path) => Deno.stat(path)));
    // A copy can keep the size and modification time of the file it replaces, but not its ctime.
    const stamps = stats.map(({ size, mtime, ctime, ino }) => [size, mtime, ctime, ino]);
    const version = JSON.stringify([paths, stamps, warnings]);
    return {
      name,
      version,
      files: paths.map((path, at) => ({ name: clip(basename(path)), path, bytes: stats[at].size })),
      warnings,
      contentDigest: () => digestOfFiles(paths),
      hasChanged: async () => {
        const now = await this.fetchIfChanged(version);
        return !now.ok || now.value !== null;
      },
    };
  }
}

async function digestOfFiles(paths: string[]): Promise<string> {
  const hash = createHash("sha256");
  const buffer = new Uint8Array(1024 * 1024);
  for (const path of paths) {
    using file = await Deno.open(path);
    for (let length = await file.read(buffer); length; length = await file.read(buffer)) {
      hash.update(buffer.subarray(0, length));
    }
  }
  return hash.digest("hex");
}

/** Why a file could not be read, without the full path that the runtime's own message holds. */
export function fileProblem(thrown: unknown): string {
  if (thrown instanceof Deno.errors.NotFound) return "there is no such file";
  if (thrown instanceof Deno.errors.IsADirectory) return "it is a folder";
  if (thrown instanceof Deno.errors.PermissionDenied || thrown instanceof Deno.errors.NotCapable) {
    return "permission was denied";
  }
  return `the system reported ${thrown instanceof Error ? thrown.name : "an error"}`;
}
