import { createReadStream } from "node:fs";
import { createGunzip } from "node:zlib";
import type { Database } from "../../../db/database.ts";
import { parquet } from "../../../db/sql.ts";
import { invalid } from "../../../domain/errors.ts";
import { type Err, ok, type Result } from "../../../domain/result.ts";
import { messageOf } from "../../../lib/thrown.ts";
import { LIMITS, megabytes } from "../../limits.ts";
import { count } from "../../wording.ts";
import { firstBytes, formatOf } from "./file-format.ts";
import type { ExportFile } from "./source.ts";

/** Turns gzip and Parquet into text at `path`, so that one reader judges every row. */
export async function unpack(
  file: ExportFile,
  path: string,
  bytesAllowed: number,
  database: Database,
): Promise<Result<ExportFile>> {
  const format = formatOf(await firstBytes(file.path, 4));
  if (format !== "gzip" && format !== "parquet") return ok(file);
  const problem = format === "gzip"
    ? await gunzip(file.path, path, bytesAllowed)
    : await fromParquet(file.path, path, database);
  if (problem) return problem;
  const { size } = await Deno.stat(path);
  return size > bytesAllowed ? tooLarge() : ok({ name: file.name, path, bytes: size });
}

async function gunzip(from: string, to: string, bytesAllowed: number): Promise<Err | undefined> {
  const packed = createReadStream(from);
  const text = packed.pipe(createGunzip({ chunkSize: 256 * 1024 }));
  packed.on("error", (error) => text.destroy(error));
  using file = await Deno.create(to);
  const writer = file.writable.getWriter();
  let bytes = 0;
  try {
    for await (const piece of text) {
      bytes += piece.length;
      if (bytes > bytesAllowed) return tooLarge();
      await writer.write(piece);
    }
    await writer.close();
  } catch (thrown) {
    if (!String((thrown as { code?: string }).code).startsWith("Z_")) throw thrown;
    return invalid("it is a gzip file that is damaged or cut short. Copy or export it again.");
  } finally {
    packed.destroy();
  }
}

async function fromParquet(from: string, to: string, database: Database): Promise<Err | undefined> {
  const rows = await countParquetRows(database, from);
  if (rows !== undefined && rows > LIMITS.visits) {
    return invalid(
      `it is over the limit of ${count(LIMITS.visits, "row")}. Export a shorter period.`,
    );
  }
  if (rows !== undefined && await parquetToCsv(database, from, to)) return undefined;
  return invalid("it is a Parquet file that is damaged or cut short. Copy or export it again.");
}

function tooLarge(): Err {
  return invalid(
    `unpacked, the export is over the limit of ${
      megabytes(LIMITS.bytes)
    }. Export a shorter period.`,
  );
}

/** DuckDB takes a path for a pattern, in which `week[1]` would mean `week1`. */
function literally(path: string): string {
  return path.replace(/[*?[]/g, "[$&]");
}

/** Undefined when the file is damaged. */
async function countParquetRows(
  database: Database,
  path: string,
): Promise<number | undefined> {
  const sql = `SELECT count(*) AS total FROM ${parquet("path")}`;
  return await database.row<{ total: number }>(sql, { path: literally(path) })
    .then(({ total }) => total, () => undefined);
}

/** False when the file is damaged. */
async function parquetToCsv(database: Database, from: string, to: string): Promise<boolean> {
  try {
    await database.run(`COPY (FROM ${parquet("from")}) TO $to (FORMAT csv, HEADER)`, {
      from: literally(from),
      to,
    });
    return true;
  } catch (thrown) {
    if (/Out of Memory|Could not write/.test(messageOf(thrown))) throw thrown;
    return false;
  }
}
