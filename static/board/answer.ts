import type { CallToolResult } from "@modelcontextprotocol/client";
import { err, ok, type Result } from "../../domain/result.ts";
import { unique } from "../../lib/collections.ts";
import { type Refusal, REFUSAL_KEY } from "../../mcp/refusal.ts";
import { type AnyResult, isMarked, type View } from "./view.ts";
import { VIEWS } from "./views/all.ts";

export interface Answer {
  view: View;
  result: AnyResult;
  /** By the viewer's clock, in milliseconds. */
  receivedAt: number;
}

/** Why there is no answer. Only a tool's own error has a kind, and a host may drop even that. */
export interface Problem extends Partial<Refusal> {
  message: string;
}

/** A tool's reply with the view that fits it, or what to say instead. */
export function readAnswer(reply: CallToolResult): Result<Answer, Problem> {
  const text = reply.content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
  if (reply.isError) {
    const refusal = reply._meta?.[REFUSAL_KEY] as Refusal | undefined;
    return err({ ...refusal, message: text || "The tool failed without giving a reason." });
  }
  const result: object = Object(reply.structuredContent ?? parsed(text));
  const view = VIEWS.find((view) => isMarked(view, result));
  return view && isResult(result)
    ? ok({ view, result, receivedAt: Date.now() })
    : err({ message: "This is not an answer that the Board knows how to draw." });
}

/** The longer list keeps its first page's age, and every page's warnings. */
export function withNextPage(answer: Answer, page: AnyResult): Answer {
  const { result, view } = answer;
  const list = view.pages as keyof AnyResult;
  return {
    ...answer,
    result: {
      ...result,
      [list]: [...result[list] as unknown[], ...page[list] as unknown[]],
      nextOffset: page.nextOffset,
      missing: unique([...result.missing ?? [], ...page.missing ?? []]),
      warnings: unique([...result.warnings, ...page.warnings]),
      lineLabels: [...result.lineLabels ?? [], ...page.lineLabels ?? []],
    },
  };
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
