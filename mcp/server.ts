import {
  type CallToolRequest,
  type CallToolResult,
  type InputRequiredResult,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool as ListedTool,
} from "@modelcontextprotocol/server";
import type { DomainError } from "../domain/errors.ts";
import { Completions } from "./completion.ts";
import { instructionsFor } from "./instructions.ts";
import { ProgressSender } from "./progress.ts";
import { registerPrompts } from "./prompts.ts";
import { LONG_AND_PUBLIC, registerResources } from "./resources.ts";
import { findTool, runTool } from "./run-tool.ts";
import { SERVER_NAME, type Services, VERSION } from "./services.ts";
import { canBeAsked, StationChoice } from "./station-choice.ts";
import { listTools } from "./tool-listing.ts";

export const PROTOCOL_VERSION = "2026-07-28";

export type Outcome = "ok" | "input_required" | DomainError["kind"];

/** Whoever one server instance is made for: an HTTP request, or a stdio connection. */
export interface Caller {
  services: Services;
  /** The same for everyone when sign-in is off. */
  userId: string;
  /** Registering the prompts and resources would cost such a request more than its call does. */
  onlyCallsTool?: boolean;
  /** Where the transport does not tell the SDK that the client hung up. */
  signal?: AbortSignal;
  onOutcome?(outcome: Outcome): void;
}

const IDENTITY = { name: SERVER_NAME, title: "Headway", version: VERSION };
const FIXED_LIST = { listChanged: false };
const CACHE_HINTS = {
  "server/discover": LONG_AND_PUBLIC,
  "tools/list": LONG_AND_PUBLIC,
  "prompts/list": LONG_AND_PUBLIC,
  "resources/list": LONG_AND_PUBLIC,
  "resources/templates/list": LONG_AND_PUBLIC,
};

/**
 * Returns the maker of a server for each caller. Tools go through the SDK's plain handlers: its
 * `registerTool` would convert and register the schemas anew for every request.
 */
export function serverFactory(stateKey: string): (caller: Caller) => Server {
  const choice = new StationChoice(stateKey);
  const requestState = { verify: choice.verify };
  let tools: ListedTool[] | undefined;

  function wholeServer({ services }: Caller): Server {
    const whole = new McpServer(IDENTITY, {
      requestState,
      instructions: instructionsFor(services.transit.cities),
      capabilities: { prompts: FIXED_LIST, resources: FIXED_LIST },
      cacheHints: CACHE_HINTS,
    });
    const completions = new Completions(services);
    registerResources(whole, services, completions);
    registerPrompts(whole, completions);
    whole.server.registerCapabilities({ tools: FIXED_LIST });
    whole.server.setRequestHandler("tools/list", () => ({ tools: tools ??= listTools() }));
    return whole.server;
  }

  return (caller) => {
    const server = caller.onlyCallsTool
      ? new Server(IDENTITY, { requestState, capabilities: { tools: FIXED_LIST } })
      : wholeServer(caller);
    server.setRequestHandler(
      "tools/call",
      (request, context) => answerCall({ server, caller, choice }, request, context),
    );
    return server;
  };
}

async function answerCall(
  { server, caller, choice }: { server: Server; caller: Caller; choice: StationChoice },
  { params: { name, arguments: args = {} } }: CallToolRequest,
  context: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const tool = findTool(name);
  if (!tool.ok) {
    caller.onOutcome?.(tool.error.kind);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, tool.error.message);
  }
  const call = { userId: caller.userId, tool: name, args };
  const settled = choice.settled(call, context);
  if (!settled.ok) return refuse(caller, settled.error);
  const progress = ProgressSender.for(context);
  const work = { signal: caller.signal ?? context.mcpReq.signal, onProgress: progress?.report };
  const answer = await runTool(tool.value, { ...args, ...settled.value }, caller.services, work);
  if (progress) await progress.flush();
  if (answer.ok) {
    caller.onOutcome?.("ok");
    return {
      structuredContent: answer.value,
      content: [{ type: "text", text: JSON.stringify(answer.value) }],
    };
  }
  if (answer.error.kind !== "ambiguous" || !canBeAsked(server, context)) {
    return refuse(caller, answer.error);
  }
  caller.onOutcome?.("input_required");
  return await choice.ask(call, settled.value, answer.error);
}

/** The one place where an error becomes a tool error. */
function refuse({ onOutcome }: Caller, error: DomainError): CallToolResult {
  onOutcome?.(error.kind);
  return { isError: true, content: [{ type: "text", text: error.message }] };
}
