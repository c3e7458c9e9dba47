import { join } from "node:path";
import type { DuckDBInstance } from "@duckdb/node-api";
import pLimit from "p-limit";
import { cancelled, unavailable } from "../domain/errors.ts";
import { type Err, ok, type Result } from "../domain/result.ts";
import { logFault } from "../lib/fault-log.ts";
import { removeOlderThan } from "../lib/folders.ts";
import { messageOf } from "../lib/thrown.ts";
import { clip } from "../lib/wording.ts";
import { Database, type DuckDb } from "./database.ts";

/** Leaves room in a 512 MB instance for the runtime, the timetables and an import's readers. */
const MEMORY_LIMIT = "160MB";
/** Each thread needs memory of its own, so more would fit less within the limit. */
const THREADS = "2";
const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

interface Loaded {
  duckdb: DuckDb;
  instance: DuckDBInstance;
}

/** DuckDB, loaded on first use. A process has one, so that all questions share one memory limit. */
export class Engine {
  #loaded?: Promise<Result<Loaded>>;
  readonly #inTurn = pLimit(1);

  constructor(readonly dataDir: string) {}

  /** Runs `work` on a connection of its own, which `signal` interrupts. */
  async use<T>(
    work: (database: Database) => Promise<Result<T>>,
    signal?: AbortSignal,
  ): Promise<Result<T>> {
    const loaded = await (this.#loaded ??= load(join(this.dataDir, "spill")));
    if (!loaded.ok) return loaded;
    if (signal?.aborted) return cancelled();
    const { duckdb, instance } = loaded.value;
    using database = new Database(duckdb, await instance.connect(), signal);
    const interrupt = (): void => database.connection.interrupt();
    signal?.addEventListener("abort", interrupt);
    try {
      return await work(database);
    } catch (thrown) {
      if (signal?.aborted) return cancelled();
      const failure = expectedFailure(messageOf(thrown));
      if (!failure) throw thrown;
      return failure;
    } finally {
      signal?.removeEventListener("abort", interrupt);
    }
  }

  /** Like `use`, after those that came before. One question uses every thread, and may fill the memory. */
  useInTurn<T>(
    work: (database: Database) => Promise<Result<T>>,
    signal?: AbortSignal,
  ): Promise<Result<T>> {
    return this.#inTurn(() => this.use(work, signal));
  }
}

/** Deno fetches at start every package that it can see a name for, and DuckDB's binary is large. */
async function importDuckDb(): Promise<DuckDb> {
  const [libc, native, api] = ["detect-libc", "@duckdb/node-bindings", "@duckdb/node-api"];
  // DuckDB's loader asks which C library the system has. On Alpine, Deno may have brought another.
  (await import(libc)).default.familySync = (): string =>
    Deno.build.env === "musl" ? "musl" : "glibc";
  return { ...await import(api), bindings: (await import(native)).default };
}

async function load(spill: string): Promise<Result<Loaded>> {
  // Most questions spill nothing, so a folder that cannot be written is no reason to stop here.
  await Deno.mkdir(spill, { recursive: true, mode: 0o700 }).catch(() => {});
  await removeOlderThan(spill, ABANDONED_AFTER_MS);
  try {
    const duckdb = await importDuckDb();
    const instance = await duckdb.DuckDBInstance.create(":memory:", {
      memory_limit: MEMORY_LIMIT,
      threads: THREADS,
      // By default each thread keeps up to 128 MB that it has freed, beyond the limit.
      allocator_flush_threshold: "8MB",
      allocator_bulk_deallocation_flush_threshold: "8MB",
      temp_directory: join(spill, crypto.randomUUID()),
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      allow_community_extensions: "false",
    });
    const connection = await instance.connect();
    await connection.run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';
      SET GLOBAL enable_external_file_cache = false`);
    connection.closeSync();
    return ok({ duckdb, instance });
  } catch (thrown) {
    logFault({ fault: "loading DuckDB", message: messageOf(thrown) });
    const cause = thrown instanceof Deno.errors.NotCapable
      ? "Deno was started without --allow-ffi. Add that flag"
      : `its native library could not be fetched, or does not suit ${Deno.build.target}. Check the network and that libstdc++ is installed`;
    return unavailable(
      `On-time and history questions need DuckDB, which could not be loaded: ${cause}, then ` +
        "start Headway again. The other tools are not affected.",
    );
  }
}

/** DuckDB's messages hold paths and SQL, so they go to the log and never to a caller. */
function expectedFailure(message: string): Err | undefined {
  if (message.includes("transaction is aborted")) {
    return unavailable(
      "The rows broke off before their end, so those given are not all. Check the free memory " +
        "and the space in DATA_DIR, or narrow the dates.",
    );
  }
  if (!/\b(Out of Memory|IO) Error/.test(message)) return undefined;
  logFault({ fault: "DuckDB", message: clip(message, 500) });
  return unavailable(
    message.includes("Out of Memory")
      ? "The question needs more memory than is free. Narrow the dates or the route, or ask again."
      : "A file in DATA_DIR could not be read or written. Check its space and permissions, then " +
        "ask again.",
  );
}
