/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";

/** A row of headline numbers, by caption. */
export function Figures({ of }: { of: Record<string, string> }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(of).map(([caption, value]) => (
        <div key={caption}>
          <dt>{caption}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Minutes({ value }: { value: number | null }): JSX.Element {
  return (
    <span class="minutes">
      <b>{value ?? "–"}</b> {value !== null && "min"}
    </span>
  );
}
