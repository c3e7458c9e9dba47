/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { BoardWarning } from "../../../mcp/board-data.ts";
import type { Answer } from "../answer.ts";
import { Icon } from "./icon.tsx";
import type { Look } from "./tag.tsx";

export function Footnotes({ answer: { warnings } }: { answer: Answer }): JSX.Element | null {
  const notes = warnings.filter(({ weight, plain }) => weight === "footnote" && plain);
  return notes.length > 0 ? <footer>{notes.map(({ plain }) => plain).join(" ")}</footer> : null;
}

/** The heavier come first, and alone have a warning's colour. */
export function Warnings({ answer: { view, result, warnings } }: { answer: Answer }): JSX.Element {
  const drawn = view.notices?.(result) ?? [];
  const shown = warnings.filter(({ plain, noticeId }) =>
    plain && !drawn.some(({ id }) => id === noticeId)
  );
  const [high, normal] = ["high", "normal"].map((wanted) =>
    shown.filter(({ weight }) => weight === wanted)
  );
  return (
    <>
      <Box warnings={high} label="Warnings" tone="warn" icon="warning" />
      <Box warnings={normal} label="Notes" icon="info" />
    </>
  );
}

function Box(
  { warnings, label, tone, icon }: Look & { warnings: BoardWarning[]; label: string },
): JSX.Element | null {
  if (warnings.length === 0) return null;
  return (
    <div class={`notice ${tone ?? ""}`} role="note" aria-label={label}>
      <Icon name={icon!} />
      <ul>{warnings.map(({ plain }) => <li key={plain}>{plain}</li>)}</ul>
    </div>
  );
}
