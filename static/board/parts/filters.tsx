/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { labelOf } from "../../../domain/argument-labels.ts";
import { momentOf } from "../wording.ts";
import { Tag } from "./tag.tsx";

/** What the question was narrowed to, so that a short list is not taken for the whole. */
export function Filters(
  { names, args }: { names: string[]; args: Record<string, unknown> },
): JSX.Element {
  return (
    <>
      {names.filter((name) => args[name] || args[name] === 0).map((name) => (
        <Tag key={name}>
          {labelOf(name)}
          {args[name] !== true &&
            `: ${
              [args[name]].flat().map((value) =>
                /^\d{4}-\d\d-\d\d/.test(`${value}`) ? momentOf(`${value}`.replace(" ", "T")) : value
              ).join(", ")
            }`}
        </Tag>
      ))}
    </>
  );
}
