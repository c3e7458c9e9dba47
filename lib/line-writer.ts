/** Lines are gathered for this long, since a write costs more than most answers do. */
const GATHER_MS = 100;
const MAX_WAITING_CHARACTERS = 4_000_000;
const LONGEST_FLUSH_MS = 3000;

interface Output {
  write(bytes: Uint8Array): Promise<number>;
}

/** Writes lines off the event loop. While its reader stalls, it keeps some and counts the rest. */
export class LineWriter {
  readonly #output: Output;
  #waiting = "";
  #dropped = 0;
  #draining?: Promise<void>;

  constructor(output: Output) {
    this.#output = output;
  }

  readonly write = (line: string): void => {
    if (this.#waiting.length < MAX_WAITING_CHARACTERS) this.#waiting += `${line}\n`;
    else this.#dropped++;
    this.#draining ??= this.#drain();
  };

  /** Before the process ends. A reader that has stalled is not waited for long. */
  async flush(): Promise<void> {
    if (!this.#draining) return;
    const { promise: tooLate, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, LONGEST_FLUSH_MS);
    await Promise.race([this.#draining, tooLate]);
    clearTimeout(timer);
  }

  async #drain(): Promise<void> {
    do {
      await pause();
      await this.#writeWhole(new TextEncoder().encode(this.#take()));
    } while (this.#waiting);
    this.#draining = undefined;
  }

  #take(): string {
    const loss = { event: "log_lines_dropped", lines: this.#dropped };
    const text = this.#dropped > 0 ? `${this.#waiting}${JSON.stringify(loss)}\n` : this.#waiting;
    this.#waiting = "";
    this.#dropped = 0;
    return text;
  }

  async #writeWhole(bytes: Uint8Array): Promise<void> {
    let written = 0;
    while (written < bytes.length) {
      try {
        written += await this.#output.write(bytes.subarray(written));
      } catch (thrown) {
        // A reader that has gone is no reason to stop serving.
        if (!(thrown instanceof Deno.errors.WouldBlock)) return;
        await pause();
      }
    }
  }
}

function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, GATHER_MS));
}
