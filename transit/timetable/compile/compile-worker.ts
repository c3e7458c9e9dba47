import { ok } from "../../../domain/result.ts";
import { packNetwork } from "../timetable-file.ts";
import type { CompileJob, CompileMessage } from "./compile-in-worker.ts";
import { compileGtfs } from "./compile.ts";

const worker = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
const send = (message: CompileMessage, moved: ArrayBuffer[] = []): void =>
  worker.postMessage(message, moved);

worker.onmessage = async ({ data: { zip, dialect } }: MessageEvent<CompileJob>): Promise<void> => {
  const compiled = await compileGtfs(zip, dialect, (progress) => send({ progress }));
  if (!compiled.ok) return send({ result: compiled });
  const packed = packNetwork(compiled.value);
  send({ result: ok(packed) }, [packed.buffer]);
};
