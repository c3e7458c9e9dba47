/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { counted } from "../../../lib/wording.ts";
import { HostActions } from "../actions.ts";
import { copyCsv, csvOf } from "../csv.ts";
import { Icon } from "./icon.tsx";

/** The rows behind a table or chart, for a spreadsheet. `name` is the file's: "late-trips". */
export function TakeAway({ rows, name }: { rows: object[]; name: string }): JSX.Element {
  const { saveCsv } = useContext(HostActions);
  const [outcome, setOutcome] = useState("");
  const [isByHand, setByHand] = useState(false);
  const count = counted(rows.length, "row");
  const what = name.replaceAll("-", " ");

  function copy(): void {
    const isCopied = copyCsv(csvOf(rows));
    setByHand(!isCopied);
    setOutcome(isCopied ? `Copied ${count}` : "This app blocks copying, so select the text");
  }

  async function save(): Promise<void> {
    const isSaved = await saveCsv!(name, csvOf(rows));
    setOutcome(isSaved ? `Saved ${count}` : "The file was not saved");
  }

  return (
    <div class="take-away">
      <span class="small" role="status">{outcome}</span>
      <button type="button" onClick={copy}>
        <Icon name="copy" /> Copy<span class="unseen">{` ${what}`}</span>
      </button>
      {saveCsv && (
        <button type="button" onClick={save}>
          <Icon name="save" /> Save CSV<span class="unseen">{` of ${what}`}</span>
        </button>
      )}
      {isByHand && <textarea readOnly rows={4} aria-label={`CSV of ${what}`} value={csvOf(rows)} />}
    </div>
  );
}
