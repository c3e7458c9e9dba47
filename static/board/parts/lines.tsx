/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { LineLabel } from "../../../transit/places/line-directory.ts";
import { inkOn, safeColour } from "../colour.ts";

export const LineLabels = createContext<LineLabel[]>([]);

export interface LineLook {
  name: string;
  colour?: string;
  qualifier?: string;
}

/** A line that the result does not label, such as a bus route, goes by its code and has no colour. */
export function lookOf(line: string | null, labels: LineLabel[]): LineLook {
  const label = labels.find((one) => one.line === line);
  return {
    name: label?.name ?? line ?? "",
    colour: safeColour(label?.color),
    qualifier: label?.qualifier,
  };
}

/** "S Rockaway", where there is no badge. */
export function fullName({ name, qualifier }: LineLook): string {
  return qualifier ? `${name} ${qualifier}` : name;
}

export function useLineLook(line: string | null): LineLook {
  return lookOf(line, useContext(LineLabels));
}

export function Badge({ line }: { line: string }): JSX.Element {
  const { name, colour, qualifier } = useLineLook(line);
  return (
    <span
      class={/\S{17}/.test(name) ? "badge long" : "badge"}
      style={colour && { background: colour, color: inkOn(colour) }}
    >
      {name}
      {qualifier && <small>{` ${qualifier}`}</small>}
    </span>
  );
}

export function Badges({ lines }: { lines: string[] }): JSX.Element {
  return <span class="badges">{lines.map((line) => <Badge key={line} line={line} />)}</span>;
}
