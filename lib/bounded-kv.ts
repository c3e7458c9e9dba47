import { withDeadline } from "./deadline.ts";
import { messageOf } from "./thrown.ts";

const DEADLINE_MS = 4000;

/** Deno KV failed, or did not answer in time. A write that timed out may still be made later. */
export class KvFailure extends Error {}

/** Deno KV with a deadline on every call: the hosted client retries a 5xx for ever. */
export class BoundedKv {
  readonly #open: () => Promise<Deno.Kv>;
  readonly #deadlineMs: number;
  #isSilent = false;
  #callsWaiting = 0;

  constructor(open: () => Promise<Deno.Kv>, deadlineMs: number = DEADLINE_MS) {
    this.#open = open;
    this.#deadlineMs = deadlineMs;
  }

  /** Runs one operation, again if the file is locked. Throws only `KvFailure`. */
  async call<T>(operation: (kv: Deno.Kv) => Promise<T>): Promise<T> {
    // An abandoned call cannot be stopped, so during an outage only one at a time is risked.
    if (this.#isSilent && this.#callsWaiting > 0) throw new KvFailure("Deno KV: not answering");
    this.#callsWaiting++;
    let deadline: AbortSignal | undefined;
    try {
      return await withDeadline(this.#deadlineMs, (signal) => {
        deadline = signal;
        return this.#whenUnlocked(operation, signal);
      });
    } catch (thrown) {
      throw new KvFailure(`Deno KV: ${messageOf(thrown)}`);
    } finally {
      this.#callsWaiting--;
      this.#isSilent = deadline?.aborted ?? false;
    }
  }

  async #whenUnlocked<T>(operation: (kv: Deno.Kv) => Promise<T>, signal: AbortSignal): Promise<T> {
    const kv = await this.#open();
    while (true) {
      try {
        return await operation(kv);
      } catch (thrown) {
        // Processes that share one file throw this instead of waiting their turn.
        if (signal.aborted || !messageOf(thrown).includes("database is locked")) throw thrown;
        await new Promise((resolve) => setTimeout(resolve, 1 + Math.random() * 10));
      }
    }
  }
}

/** For work that can go on without the store. */
export async function unlessKvFails<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (thrown) {
    if (thrown instanceof KvFailure) return undefined;
    throw thrown;
  }
}
