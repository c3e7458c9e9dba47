import type { CompileMessage } from "../../timetable/compile/compile-in-worker.ts";
import { compileStreets } from "./compile.ts";

const worker = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
const send = (message: CompileMessage, moved: ArrayBuffer[] = []): void =>
  worker.postMessage(message, moved);

worker.onmessage = async ({ data: path }: MessageEvent<string>): Promise<void> => {
  const result = await compileStreets(path, (progress) => send({ progress }));
  send({ result }, result.ok ? [result.value.buffer] : []);
};
