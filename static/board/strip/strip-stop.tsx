/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import { isTerminal, type Strip } from "./lanes.ts";

const LANE_WIDTH = 16;

interface StripStopProps {
  strip: Strip;
  row: number;
  name: string;
  colour?: string;
  children?: ComponentChildren;
}

/** One station of a strip diagram. Its track stretches to the row's height, so that names may wrap. */
export function StripStop({ strip, row, name, colour, children }: StripStopProps): JSX.Element {
  const { lane, arriving, leaving, passing } = strip.rows[row];
  const x = (at: number): number => (at + 0.5) * LANE_WIDTH;
  const width = strip.lanes * LANE_WIDTH;
  const track = [
    ...passing.map((by) => `M${x(by)} 0V20`),
    ...arriving.map((from) => `M${x(from)} 0Q${x(from)} 10 ${x(lane)} 10`),
    ...leaving.map((to) => `M${x(lane)} 10Q${x(to)} 10 ${x(to)} 20`),
  ];
  const isEnd = isTerminal(strip.rows[row]);
  return (
    <div class={isEnd ? "strip-stop end" : "strip-stop"}>
      <span class="track" style={{ "--line": colour, width: `${width}px` }} aria-hidden="true">
        <svg viewBox={`0 0 ${width} 20`} preserveAspectRatio="none">
          <path d={track.join("")} />
        </svg>
        <i style={{ left: `${x(lane)}px` }} />
      </span>
      <span class="name">
        {name}
        {isEnd && <span class="unseen">, end of the line</span>}
      </span>
      {children}
    </div>
  );
}
