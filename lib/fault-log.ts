import { LineWriter } from "./line-writer.ts";

/** Standard error. `console.error` would stop the whole server while its reader stalls. */
export const faultLog = new LineWriter(Deno.stderr);

export function logFault(fields: Record<string, unknown>): void {
  faultLog.write(JSON.stringify(fields));
}

/** Something that was thrown and should not have been. */
export function logBug(where: string, thrown: unknown): void {
  logFault({ fault: where, stack: thrown instanceof Error ? thrown.stack : String(thrown) });
}
