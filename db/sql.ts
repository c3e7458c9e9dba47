import type { Database, Parameters } from "./database.ts";

/** SQL for the rows in a parameter that holds a JSON array of objects, which binds far faster than lists. */
export function jsonTable(parameter: string, columns: Readonly<Record<string, string>>): string {
  return `(SELECT unnest(from_json($${parameter}, '${
    JSON.stringify([columns])
  }'), recursive := true))`;
}

/** Many small rows cross from the engine far faster as one text. */
export async function jsonRows<Row>(
  database: Database,
  sql: string,
  parameters: Parameters = {},
): Promise<Row[]> {
  const { json } = await database.row<{ json: string | null }>(
    `SELECT to_json(list(found))::VARCHAR AS json FROM (${sql}) AS found`,
    parameters,
  );
  return JSON.parse(json ?? "[]");
}

/** The files in a parameter. A folder named like `a=b` is not to be taken for a column. */
export function parquet(parameter: string): string {
  return `read_parquet($${parameter}, hive_partitioning = false)`;
}

/** A condition and its parameters. Only a plain list lets the engine skip the rest of a file. */
export function isOneOf(
  column: string,
  values: readonly string[] | undefined,
): [string, Parameters] {
  if (!values) return ["true", {}];
  const names = values.map((_, at) => `${column}${at}`);
  return [
    values.length > 0 ? `${column} IN (${names.map((name) => `$${name}`)})` : "false",
    Object.fromEntries(names.map((name, at) => [name, values[at]])),
  ];
}
