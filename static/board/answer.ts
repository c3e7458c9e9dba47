import type { CallToolResult } from "@modelcontextprotocol/client";
import { err, ok, type Result } from "../../domain/result.ts";
import { unique } from "../../lib/collections.ts";
import {
  type BoardWarning,
  type Refusal,
  REFUSAL_KEY,
  WARNINGS_KEY,
} from "../../mcp/board-data.ts";
import { type AnyResult, isMarked, type View } from "./view.ts";
import { VIEWS } from "./views/all.ts";

export interface Answer {
  view: View;
  result: AnyResult;
  warnings: BoardWarning[];
  /** By the viewer's clock, in milliseconds. */
  receivedAt: number;
}

/** Why there is no answer. Only a tool's own error has a kind, and a host may drop even that. */
export interface Problem extends Partial<Refusal> {
  plain: string;
}

/** A tool's reply with the view that fits it, or what to say instead. */
export function readAnswer(reply: CallToolResult): Result<Answer, Problem> {
  const text = reply.content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
  if (reply.isError) {
    const refusal = reply._meta?.[REFUSAL_KEY] as Refusal | undefined;
    return err({ plain: text || "The tool failed without giving a reason.", ...refusal });
  }
  const result: object = Object(reply.structuredContent ?? parsed(text));
  const view = VIEWS.find((view) => isMarked(view, result));
  return view && isResult(result)
    ? ok({ view, result, warnings: warningsOf(reply, result), receivedAt: Date.now() })
    : err({ plain: "This is not an answer that the Board knows how to draw." });
}

/** The longer list keeps its first page's age, and every page's warnings. */
export function withNextPage(answer: Answer, { result: page, warnings }: Answer): Answer {
  const { result, view } = answer;
  const list = view.pages as keyof AnyResult;
  const isNew = ({ plain }: BoardWarning): boolean =>
    answer.warnings.every((one) => one.plain !== plain);
  return {
    ...answer,
    warnings: [...answer.warnings, ...warnings.filter(isNew)],
    result: {
      ...result,
      [list]: [...result[list] as unknown[], ...page[list] as unknown[]],
      nextOffset: page.nextOffset,
      missing: unique([...result.missing ?? [], ...page.missing ?? []]),
      lineLabels: [...result.lineLabels ?? [], ...page.lineLabels ?? []],
    },
  };
}

/** A host that drops `_meta` leaves only the model's wording, which is better than no warning. */
function warningsOf(
  { _meta }: CallToolResult,
  { warnings, footnotes = [] }: AnyResult,
): BoardWarning[] {
  return _meta?.[WARNINGS_KEY] as BoardWarning[] | undefined ?? [
    ...warnings.map((plain): BoardWarning => ({
      kind: "data",
      weight: "normal",
      plain: `${plain}`,
    })),
    ...footnotes.map((plain): BoardWarning => ({ kind: "method", weight: "footnote", plain })),
  ];
}

function isResult(value: object): value is AnyResult {
  return "warnings" in value && Array.isArray(value.warnings);
}

/** Every result is also sent as JSON text, for hosts that pass on nothing else. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
