/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";

interface BarProps {
  /** The value at the right edge. */
  scale: number;
  value: number | null;
  /** Drawn as a whisker. */
  interval?: number[] | null;
  /** Drawn as a dashed upright, to compare with. */
  reference?: number | null;
  colour?: string;
  isDoubtful?: boolean;
}

/** Draws figures that are always written beside it, so it is hidden from screen readers. */
export function Bar(
  { scale, value, interval, reference, colour, isDoubtful }: BarProps,
): JSX.Element {
  const at = (amount: number): string => `${100 * amount / (scale || 1)}%`;
  return (
    <span
      class={isDoubtful ? "bar doubtful" : "bar"}
      style={{ "--line": colour }}
      aria-hidden="true"
    >
      {value !== null && <i class="fill" style={{ width: at(value) }} />}
      {interval && (
        <i class="whisker" style={{ left: at(interval[0]), right: at(scale - interval[1]) }} />
      )}
      {typeof reference === "number" && <i class="reference" style={{ left: at(reference) }} />}
    </span>
  );
}
