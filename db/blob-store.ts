/** A blob store could not be reached, read or written. The message is safe to show to any caller. */
export class StoreFault extends Error {}

/** A listed file has gone, as when another process has merged it into a new one. */
export class FileGone extends StoreFault {
  constructor() {
    super("History is being rewritten. Ask again.");
  }
}

/**
 * Where history is kept. A file is written whole and never changed, so its key names its content.
 * Failures are thrown as `StoreFault`.
 */
export interface BlobStore {
  /** The keys of the files in one folder. `fresh` forbids an answer from memory. */
  list(folder: string, fresh: boolean): Promise<string[]>;
  /** Takes over a finished file, which must lie in the store's scratch folder. */
  put(key: string, path: string): Promise<void>;
  /** A path on this machine from which the file can be read. */
  localPath(key: string): Promise<string>;
  remove(key: string): Promise<void>;
}
