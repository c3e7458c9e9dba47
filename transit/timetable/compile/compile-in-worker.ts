import pLimit from "p-limit";
import { unavailable } from "../../../domain/errors.ts";
import type { Result } from "../../../domain/result.ts";
import type { Progress } from "../../../domain/work.ts";
import type { Dialect } from "../dialect.ts";
import type { PackedNetwork } from "../timetable-file.ts";
import type { Zip } from "./compile.ts";

/** A compiler that never ends would keep the others waiting for their turn. */
const DEADLINE_MINUTES = 20;

export interface CompileJob {
  zip: Zip;
  dialect: Dialect;
}

export type CompileMessage = { progress: Progress } | { result: Result<PackedNetwork> };

// Each compiler takes memory, which the whole process shares, and requests need a core too.
const amongCompilers = pLimit(navigator.hardwareConcurrency > 2 ? 2 : 1);
/** Ended threads give their memory back slowly, so a job that is waiting takes one over. */
const handedOver: Worker[] = [];

/** Compiles on a thread of its own: requests go on meanwhile, and its memory is given back after. */
export function compileInWorker(
  job: CompileJob,
  report: (progress: Progress) => void,
): Promise<Result<PackedNetwork>> {
  return amongCompilers(async () => {
    const worker = handedOver.pop() ??
      new Worker(new URL("./compile-worker.ts", import.meta.url), { type: "module" });
    const result = await compileOn(worker, job, report);
    if (result.ok && amongCompilers.pendingCount > handedOver.length) handedOver.push(worker);
    else worker.terminate();
    return result;
  });
}

/** For another compiler that speaks the same messages. It takes its turn with the timetables'. */
export function compileInOwnWorker(
  module: URL,
  job: string,
  report: (progress: Progress) => void,
): Promise<Result<PackedNetwork>> {
  return amongCompilers(() => {
    for (const idle of handedOver.splice(0)) idle.terminate();
    const worker = new Worker(module, { type: "module" });
    return compileOn(worker, job, report).finally(() => worker.terminate());
  });
}

function compileOn(
  worker: Worker,
  job: CompileJob | string,
  report: (progress: Progress) => void,
): Promise<Result<PackedNetwork>> {
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<Result<PackedNetwork>>((resolve) => {
    const tooSlow = unavailable(`it took over ${DEADLINE_MINUTES} minutes to compile`);
    timer = setTimeout(() => resolve(tooSlow), DEADLINE_MINUTES * 60_000);
    worker.onmessage = ({ data }: MessageEvent<CompileMessage>) => {
      if ("progress" in data) report(data.progress);
      else resolve(data.result);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      resolve(unavailable(`the compiler failed (${event.message})`));
    };
    worker.postMessage(job);
  }).finally(() => clearTimeout(timer));
}
