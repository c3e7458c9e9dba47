import type { CallToolResult } from "@modelcontextprotocol/client";
import { err, ok, type Result } from "../../domain/result.ts";
import type { AnyResult, View } from "./view.ts";
import { VIEWS } from "./views/all.ts";

export interface Answer {
  view: View;
  result: AnyResult;
  /** By the viewer's clock, in milliseconds. */
  receivedAt: number;
}

/** A tool's reply with the view that fits it, or what to say instead. */
export function readAnswer(reply: CallToolResult): Result<Answer, string> {
  const text = reply.content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
  if (reply.isError) return err(text || "The tool failed without giving a reason.");
  const result: object = Object(reply.structuredContent ?? parsed(text));
  const view = VIEWS.find(({ mark }) => mark in result);
  return view && isResult(result)
    ? ok({ view, result, receivedAt: Date.now() })
    : err("This is not an answer that the Board knows how to draw.");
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
