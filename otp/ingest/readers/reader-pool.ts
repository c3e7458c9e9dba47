import type { Result } from "../../../domain/result.ts";
import type { Deliver, FromWorker, Read, ReadTask, SheetReport } from "./messages.ts";
import { readFile } from "./read-file.ts";

/** Less than this is read sooner than a worker starts, and holds up nobody. */
const SMALL_BYTES = 128 * 1024;
/** From this size, a second reader is worth its memory. */
export const LARGE_BYTES = 8 * 1024 * 1024;

type Outcome = Result<SheetReport[]>;

/** The threads that read one export. */
export class ReaderPool implements Disposable {
  readonly #workers: Worker[] = [];
  readonly #readers: Read[];

  constructor(bytes: number) {
    if (bytes < SMALL_BYTES) {
      this.#readers = [readFile];
      return;
    }
    const url = import.meta.resolve("./reader-worker.ts");
    const length = bytes < LARGE_BYTES ? 1 : 2;
    this.#workers = Array.from({ length }, () => new Worker(url, { type: "module" }));
    this.#readers = this.#workers.map(readIn);
  }

  /** Each task's outcome. `deliverTo` gives the receiver of a task's rows, which may throw. */
  async readAll(tasks: ReadTask[], deliverTo: (task: ReadTask) => Deliver): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    const waiting = tasks.entries();
    await Promise.all(this.#readers.map(async (read) => {
      for (const [at, task] of waiting) outcomes[at] = await read(task, deliverTo(task));
    }));
    return outcomes;
  }

  [Symbol.dispose](): void {
    for (const worker of this.#workers) {
      worker.onmessage = null;
      worker.terminate();
    }
  }
}

function readIn(worker: Worker): Read {
  const failure = Promise.withResolvers<never>();
  failure.promise.catch(() => {});
  worker.onerror = (event) => {
    event.preventDefault();
    failure.reject(new Error(`An export's reader failed: ${event.message}`));
  };
  return (task, deliver) => {
    const done = Promise.withResolvers<Outcome>();
    worker.onmessage = async ({ data }: MessageEvent<FromWorker>) => {
      if ("result" in data) return done.resolve(data.result);
      try {
        await deliver(data.delivery);
        worker.postMessage("taken");
      } catch (thrown) {
        done.reject(thrown);
      }
    };
    worker.postMessage(task);
    return Promise.race([done.promise, failure.promise]);
  };
}
