import { getOrInsert, unique } from "../../../lib/collections.ts";
import { flattened } from "../../../lib/wording.ts";
import type { GtfsArchive } from "./archive.ts";

const TABLE_OF_FIELD = new Map([
  ["stop_name", "stops"],
  ["route_short_name", "routes"],
  ["route_long_name", "routes"],
]);

/** What else a stop or a route, with this id and these names, is called. */
export type OtherNames = (table: "stops" | "routes", id: string, names: string[]) => string[];

/** A row is for one record by its id, or for all that have a name. `trans_id` is the file's older form. */
export async function readTranslations(archive: GtfsArchive): Promise<OtherNames> {
  const translations = new Map<string, string[]>();
  await archive.eachRow("translations.txt", [], (row) => {
    const isOldForm = row("trans_id") !== "";
    if (!isOldForm && TABLE_OF_FIELD.get(row("field_name")) !== row("table_name")) return;
    const name = flattened(row("field_value") || row("trans_id"));
    const subject = row("record_id") ? `id ${row("record_id")}` : `name ${name}`;
    for (const table of isOldForm ? ["stops", "routes"] : [row("table_name")]) {
      getOrInsert(translations, `${table} ${subject}`, () => []).push(
        flattened(row("translation")),
      );
    }
  });
  return (table, id, names) => {
    const subjects = [`id ${id}`, ...names.filter(Boolean).map((name) => `name ${name}`)];
    return unique(subjects.flatMap((subject) => translations.get(`${table} ${subject}`) ?? []))
      .filter((name) => name !== "" && !names.includes(name));
  };
}
