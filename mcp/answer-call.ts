import {
  type CallToolRequest,
  type CallToolResult,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { DomainError } from "../domain/result.ts";
import { forBoard, REFUSAL_KEY, refusalOf, WARNINGS_KEY } from "./board-data.ts";
import { ProgressSender } from "./progress.ts";
import { type Arguments, findTool, runTool } from "./run-tool.ts";
import type { Services } from "./services.ts";
import { canBeAsked, type StationChoice } from "./station-choice.ts";

type Outcome = "ok" | "input_required" | DomainError["kind"];

/** Whoever one server instance is made for: an HTTP request, or a stdio connection. */
export interface Caller {
  services: Services;
  /** The same for everyone when sign-in is off. */
  userId: string;
  /** Whose share of an agency's quota its calls use, where callers are limited. */
  allowance?: string;
  /** It speaks MCP 2025. */
  isLegacy?: boolean;
  /** Registering the prompts and resources would cost such a request more than its call does. */
  onlyCallsTool?: boolean;
  /** Where the transport does not tell the SDK that the client hung up. */
  signal?: AbortSignal;
  onOutcome?(outcome: Outcome): void;
}

interface Answering {
  server: Server;
  caller: Caller;
  choice: StationChoice;
}

export async function answerCall(
  { server, caller, choice }: Answering,
  { params: { name, arguments: args = {} } }: CallToolRequest,
  context: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const tool = await findTool(name);
  if (!tool.ok) {
    caller.onOutcome?.(tool.error.kind);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, tool.error.message);
  }
  const call = { userId: caller.userId, tool: name, args };
  const settled = choice.settled(call, context);
  if (!settled.ok) return refuse(caller, settled.error, name, args);
  const chosen = { ...args, ...settled.value };

  const progress = ProgressSender.for(context);
  const work = {
    signal: caller.signal ?? context.mcpReq.signal,
    onProgress: progress?.report,
    allowance: caller.allowance,
  };
  const answer = await runTool(tool.value, chosen, caller.services, work);
  if (progress) await progress.flush();
  if (answer.ok) {
    caller.onOutcome?.("ok");
    const { result, warnings } = answer.value;
    return {
      structuredContent: result,
      content: [{ type: "text", text: JSON.stringify(result) }],
      ...warnings.length > 0 && { _meta: { [WARNINGS_KEY]: warnings.map(forBoard) } },
    };
  }
  if (answer.error.kind !== "ambiguous" || !canBeAsked(server, context)) {
    return refuse(caller, answer.error, name, chosen);
  }
  caller.onOutcome?.("input_required");
  return await choice.ask(call, settled.value, answer.error);
}

/** The one place where an error becomes a tool error. */
function refuse(
  { onOutcome }: Caller,
  error: DomainError,
  tool: string,
  args: Arguments,
): CallToolResult {
  onOutcome?.(error.kind);
  return {
    isError: true,
    content: [{ type: "text", text: error.message }],
    _meta: { [REFUSAL_KEY]: refusalOf(error, tool, args) },
  };
}
