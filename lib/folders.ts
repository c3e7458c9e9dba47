import { join } from "node:path";

export interface FolderEntry {
  path: string;
  changedAt: number;
  size: number;
}

/** Newest first. None when the folder is absent, and another process may be tidying it too. */
export async function entriesOf(folder: string): Promise<FolderEntry[]> {
  const names = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
  const entries = await Promise.all(names.map(async ({ name }) => {
    const path = join(folder, name);
    const stat = await Deno.stat(path).catch(() => undefined);
    return stat?.mtime ? [{ path, changedAt: stat.mtime.getTime(), size: stat.size }] : [];
  }));
  return entries.flat().sort((a, b) => b.changedAt - a.changedAt);
}

/** For what is only a cache: whatever cannot be removed now is left for the next time. */
export function discard(path: string): Promise<void> {
  return Deno.remove(path, { recursive: true }).catch(() => {});
}

export async function removeOlderThan(folder: string, ageMs: number): Promise<void> {
  for (const { path, changedAt } of await entriesOf(folder)) {
    if (Date.now() - changedAt > ageMs) await discard(path);
  }
}

export function readAt(file: Deno.FsFile, from: number, length: number): Uint8Array {
  const bytes = new Uint8Array(Math.max(length, 0));
  file.seekSync(from, Deno.SeekMode.Start);
  for (let at = 0; at < bytes.length;) at += file.readSync(bytes.subarray(at)) ?? Infinity;
  return bytes;
}

/** Removes the subfolders that were changed longest ago, until the files in the rest fit. The newest stays. */
export async function trimFolders(folder: string, maxBytes: number): Promise<void> {
  let bytes = 0;
  for (const [index, { path }] of (await entriesOf(folder)).entries()) {
    for (const { size } of await entriesOf(path)) bytes += size;
    if (bytes > maxBytes && index > 0) await discard(path);
  }
}
