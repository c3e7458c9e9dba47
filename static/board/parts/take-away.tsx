/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { ok } from "../../../domain/result.ts";
import { counted } from "../../../lib/wording.ts";
import { HostActions } from "../actions.ts";
import { copyCsv, csvOf } from "../csv.ts";
import { figure } from "../wording.ts";
import { Icon } from "./icon.tsx";

interface TakeAwayProps {
  rows: object[];
  /** The file's: "late-trips". */
  name: string;
  /** The result's field that the rows are, where that may be cut. */
  list?: string;
}

/** The rows behind a table or chart, for a spreadsheet. Those that are not shown yet are fetched first. */
export function TakeAway({ rows, name, list = "" }: TakeAwayProps): JSX.Element {
  const { save, isCut, everyRow } = useContext(HostActions);
  const [outcome, setOutcome] = useState("");
  const [byHand, setByHand] = useState("");
  const what = name.replaceAll("-", " ");
  const fetchAll = everyRow?.(list);
  const isPart = !fetchAll && Boolean(isCut?.(list));

  async function take(
    give: (csv: string, count: string) => string | Promise<string>,
  ): Promise<void> {
    const all = fetchAll
      ? await fetchAll((count) => setOutcome(`Fetching every row: ${figure(count)}…`))
      : ok(rows);
    if (!all.ok) return setOutcome(`Not every row could be had, so none was taken. ${all.error}`);
    setOutcome(
      await give(
        csvOf(all.value),
        counted(all.value.length, "row") + (isPart ? ", which is only part of the list" : ""),
      ),
    );
  }

  function copy(csv: string, count: string): string {
    const isCopied = copyCsv(csv);
    setByHand(isCopied ? "" : csv);
    return isCopied ? `Copied ${count}` : "This app blocks copying, so select the text";
  }

  async function saveCsv(csv: string, count: string): Promise<string> {
    // Without the mark, Excel reads UTF-8 as another encoding.
    const isSaved = await save!(
      `${name}${isPart ? `-only-${rows.length}-rows` : ""}.csv`,
      "text/csv",
      `\ufeff${csv}`,
    );
    return isSaved ? `Saved ${count}` : "The file was not saved";
  }

  return (
    <div class="take-away">
      <span class="small" role="status">{outcome || isPart && "Only part of the list"}</span>
      <button type="button" onClick={() => take(copy)}>
        <Icon name="copy" /> Copy<span class="unseen">{` ${what}`}</span>
      </button>
      {save && (
        <button type="button" onClick={() => take(saveCsv)}>
          <Icon name="save" /> Save CSV<span class="unseen">{` of ${what}`}</span>
        </button>
      )}
      {byHand && <textarea readOnly rows={4} aria-label={`CSV of ${what}`} value={byHand} />}
    </div>
  );
}
