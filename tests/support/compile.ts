import { createHash } from "node:crypto";
import { serialize } from "node:v8";
import { ok } from "../../domain/result.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { compileGtfs } from "../../transit/timetable/compile/compile.ts";
import { packNetwork } from "../../transit/timetable/timetable-file.ts";

const compiled = new Map();

/** The real compiler, once for each zip and on this thread: a worker costs more than most tests. */
export function compileOnce({ zip, dialect }, report) {
  const key = createHash("sha256").update(typeof zip === "string" ? Deno.readFileSync(zip) : zip)
    .update(serialize(dialect)).digest("hex");
  return getOrInsert(compiled, key, async () => {
    const network = await compileGtfs(zip, dialect, report);
    return network.ok ? ok(packNetwork(network.value)) : network;
  });
}
