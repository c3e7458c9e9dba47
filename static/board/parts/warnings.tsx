/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { unique } from "../../../lib/collections.ts";
import type { Answer } from "../answer.ts";
import { inPlainWords } from "../plain-words.ts";
import { Icon } from "./icon.tsx";

const ONLY_A_QUOTE = /^(?:The agency says|The usual way is closed by this notice): "([^"]*?)…?"$/;

/** These say how every such answer is made, and would crowd out what is wrong with this one. */
const METHOD =
  /^Walking times are estimates|^Streets and places are ©|^[\d.]+% of the time asked about was|^Times are inferred|^Left out of the waits/;

export function MethodNotes({ warnings }: { warnings: string[] }): JSX.Element | null {
  const notes = warnings.filter((warning) => METHOD.test(warning));
  return notes.length > 0 ? <footer>{notes.map(inPlainWords).join(" ")}</footer> : null;
}

export function Warnings({ answer: { view, result } }: { answer: Answer }): JSX.Element | null {
  const drawn = view.notices?.(result) ?? [];
  const isDrawn = (warning: string): boolean => {
    const quote = ONLY_A_QUOTE.exec(warning)?.[1];
    return quote !== undefined && drawn.some(({ description }) => description.includes(quote));
  };
  const warnings = withEachCauseOnce(
    result.warnings.filter((warning) => !isDrawn(warning) && !METHOD.test(warning)).map(
      inPlainWords,
    ),
  );
  if (warnings.length === 0) return null;
  return (
    <div class="notice warn" role="note" aria-label="Warnings">
      <Icon name="warning" />
      <ul>{warnings.map((warning) => <li key={warning}>{warning}</li>)}</ul>
    </div>
  );
}

/** One failed feed is named again in the warning of every line that it carries. */
function withEachCauseOnce(warnings: string[]): string[] {
  const shorter = warnings.map((warning, at) => {
    const cause = /No data from .*?\.(?= |$)/.exec(warning)?.[0];
    const isRepeat = cause && warnings.slice(0, at).some((earlier) => earlier.includes(cause));
    return isRepeat ? warning.replace(cause, "").trim() : warning;
  });
  return unique(shorter.filter(Boolean));
}
