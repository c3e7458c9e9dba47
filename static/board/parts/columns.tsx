/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";

const MOST_LABELS = 7;
/** With more columns than this, a phone has no room for a figure on each. */
const MOST_FIGURES = 10;

export interface Column {
  label: string;
  /** All that it shows, in words. */
  title: string;
  /** Null for none: the column is then empty, or hatched if it is `unrecorded`. */
  value: number | null;
  kind?: "late" | "unrecorded" | "partial";
  /** Drawn as a mark across it, to compare with. */
  reference?: number | null;
  /** Written on it, or above a late one. */
  note?: string;
  /** One sign, written at its foot. */
  mark?: string;
  /** The note is shown however many columns there are. */
  isNoteworthy?: boolean;
}

interface ColumnsProps {
  columns: Column[];
  /** The value at the top. A greater one is cut off there. */
  scale: number;
  /** Lines across the plot, labelled at the left. */
  rules: { value: number; label: ComponentChildren; isStrong?: boolean }[];
  /** For those who cannot see it; the same figures are also in a table. */
  summary: string;
}

export function Columns({ columns, scale, rules, summary }: ColumnsProps): JSX.Element {
  const at = (value: number): string => `${100 * Math.min(1, value / scale)}%`;
  const labelEvery = Math.ceil(columns.length / MOST_LABELS);
  const hasRoom = columns.length <= MOST_FIGURES;
  return (
    <div class="plot" role="img" aria-label={summary}>
      {columns.map(({ label, title, value, kind, reference, note, mark, isNoteworthy }, index) => (
        <div key={index} class={`column ${kind ? `is-${kind}` : ""}`} title={title}>
          {value !== null && <i class="fill" style={{ height: at(value) }} />}
          {typeof reference === "number" && (
            <i class="reference" style={{ bottom: at(reference) }} />
          )}
          {note && (hasRoom || isNoteworthy) && (
            <b style={{ bottom: kind === "late" ? at(value ?? 0) : undefined }}>{note}</b>
          )}
          {mark && <em>{mark}</em>}
          {index % labelEvery === 0 && (
            <span class={index % (2 * labelEvery) ? "minor" : undefined}>{label}</span>
          )}
        </div>
      ))}
      {rules.map(({ value, label, isStrong }) => (
        <p key={value} class={isStrong ? "rule strong" : "rule"} style={{ bottom: at(value) }}>
          <span>{label}</span>
        </p>
      ))}
    </div>
  );
}
