import type { Database } from "../../db/database.ts";
import { parquet } from "../../db/sql.ts";
import { messageOf } from "../../lib/thrown.ts";

/** DuckDB takes a path for a pattern, in which `week[1]` would mean `week1`. */
function literally(path: string): string {
  return path.replace(/[*?[]/g, "[$&]");
}

/** Undefined when the file is damaged. */
export async function countParquetRows(
  database: Database,
  path: string,
): Promise<number | undefined> {
  const sql = `SELECT count(*) AS total FROM ${parquet("path")}`;
  return await database.row<{ total: number }>(sql, { path: literally(path) })
    .then(({ total }) => total, () => undefined);
}

/** False when the file is damaged. */
export async function parquetToCsv(database: Database, from: string, to: string): Promise<boolean> {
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
