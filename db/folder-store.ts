import { dirname, join } from "node:path";
import type { BlobStore } from "./blob-store.ts";

/** History in a folder of this machine. */
export class FolderStore implements BlobStore {
  constructor(readonly root: string) {}

  async list(folder: string): Promise<string[]> {
    try {
      const entries = await Array.fromAsync(Deno.readDir(join(this.root, folder)));
      return entries.map(({ name }) => `${folder}/${name}`);
    } catch (thrown) {
      if (thrown instanceof Deno.errors.NotFound) return [];
      throw thrown;
    }
  }

  async put(key: string, path: string): Promise<void> {
    const target = join(this.root, key);
    await Deno.mkdir(dirname(target), { recursive: true });
    // The files that this one replaces are removed next, so it must survive a power cut.
    using file = await Deno.open(path, { write: true });
    await file.sync();
    await Deno.rename(path, target);
  }

  localPath(key: string): Promise<string> {
    return Promise.resolve(join(this.root, key));
  }

  async remove(key: string): Promise<void> {
    await Deno.remove(join(this.root, key)).catch((thrown) => {
      if (!(thrown instanceof Deno.errors.NotFound)) throw thrown;
    });
  }
}
