import { z } from "zod";
import { type Cell, toCsv } from "../../lib/csv-writer.ts";

interface Column {
  header: string;
  valueIn(row: unknown): unknown;
}

/** A list of an answer as a table. Its schema gives the columns, so an empty list has them too. */
export function asCsv(rows: unknown[], list: z.ZodArray<z.ZodObject>): string {
  const columns = columnsOf(list.element, "", (row) => row);
  const cells = rows.map((row) => columns.map(({ valueIn }) => cellOf(valueIn(row))));
  return toCsv([columns.map(({ header }) => header), ...cells]);
}

function columnsOf(schema: z.ZodObject, prefix: string, objectIn: Column["valueIn"]): Column[] {
  return Object.entries(schema.shape).flatMap(([name, field]): Column[] => {
    const header = prefix + name;
    const valueIn = (row: unknown): unknown => (objectIn(row) as Record<string, unknown>)[name];
    if (field instanceof z.ZodObject) return columnsOf(field, `${header}_`, valueIn);
    if (!name.endsWith("_interval")) return [{ header, valueIn }];
    return ["low", "high"].map((end, at) => ({
      header: `${header}_${end}`,
      valueIn: (row) => (valueIn(row) as number[] | null)?.[at],
    }));
  });
}

function cellOf(value: unknown): Cell {
  return Array.isArray(value) ? value.join(" ") : value as Cell ?? null;
}
