import { join } from "node:path";

export interface FolderEntry {
  path: string;
  changedAt: number;
}

/** Newest first. None when the folder is absent, and another process may be tidying it too. */
export async function entriesOf(folder: string): Promise<FolderEntry[]> {
  const names = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
  const entries = await Promise.all(names.map(async ({ name }) => {
    const path = join(folder, name);
    const stat = await Deno.stat(path).catch(() => undefined);
    return stat?.mtime ? [{ path, changedAt: stat.mtime.getTime() }] : [];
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
