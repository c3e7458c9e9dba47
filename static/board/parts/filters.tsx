/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { inWords } from "../wording.ts";
import { Tag } from "./tag.tsx";

/** What the question was narrowed to, so that a short list is not taken for the whole. */
export function Filters(
  { names, args }: { names: string[]; args: Record<string, unknown> },
): JSX.Element {
  return (
    <>
      {names.filter((name) => args[name]).map((name) => (
        <Tag key={name}>
          {inWords(name.replace(/[A-Z]/g, " $&"))}
          {args[name] !== true && `: ${args[name]}`}
        </Tag>
      ))}
    </>
  );
}
