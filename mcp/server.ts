import {
  type CallToolResult,
  type InputRequiredResult,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { DomainError } from "../domain/errors.ts";
import { BOARD_URI } from "./board-page.ts";
import { Completions } from "./completion.ts";
import { instructionsFor } from "./instructions.ts";
import { ProgressSender } from "./progress.ts";
import { registerPrompts } from "./prompts.ts";
import { LONG_AND_PUBLIC, registerResources } from "./resources.ts";
import { type Arguments, runTool } from "./run-tool.ts";
import { SERVER_NAME, type Services, VERSION } from "./services.ts";
import { canBeAsked, StationChoice } from "./station-choice.ts";
import type { Tool } from "./tool.ts";
import { TOOLS } from "./tools/all.ts";
import { inputSchemaFor, outputSchemaFor } from "./wire-schema.ts";

export const PROTOCOL_VERSION = "2026-07-28";

export type Outcome = "ok" | "input_required" | DomainError["kind"];

/** Whoever one server instance is made for: an HTTP request, or a stdio connection. */
export interface Caller {
  services: Services;
  /** The same for everyone when sign-in is off. */
  userId: string;
  /** The one tool that this request calls. Registering the rest would cost more than the call. */
  onlyTool?: Tool<Services>;
  /** Where the transport does not tell the SDK that the client hung up. */
  signal?: AbortSignal;
  onOutcome?(outcome: Outcome): void;
}

const FIXED_LIST = { listChanged: false };
const CACHE_HINTS = {
  "server/discover": LONG_AND_PUBLIC,
  "tools/list": LONG_AND_PUBLIC,
  "prompts/list": LONG_AND_PUBLIC,
  "resources/list": LONG_AND_PUBLIC,
  "resources/templates/list": LONG_AND_PUBLIC,
};

/** Does the work that every server shares once, and returns the maker of a server for each caller. */
export function serverFactory(stateKey: string): (caller: Caller) => McpServer {
  const choice = new StationChoice(stateKey);
  const declarations = new Map(TOOLS.map((tool) => [tool, {
    title: tool.title,
    description: tool.description,
    inputSchema: inputSchemaFor(tool.input),
    outputSchema: outputSchemaFor(tool.output),
    annotations: {
      readOnlyHint: true,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: tool.openWorld,
    },
    _meta: { ui: { resourceUri: BOARD_URI } },
  }]));

  return (caller) => {
    const { services, onlyTool } = caller;
    const requestState = { verify: choice.verify };
    const server = new McpServer(
      { name: SERVER_NAME, title: "Headway", version: VERSION },
      onlyTool ? { requestState } : {
        requestState,
        instructions: instructionsFor(services.transit.cities),
        capabilities: { tools: FIXED_LIST, prompts: FIXED_LIST, resources: FIXED_LIST },
        cacheHints: CACHE_HINTS,
      },
    );
    for (const tool of onlyTool ? [onlyTool] : TOOLS) {
      server.registerTool(
        tool.name,
        declarations.get(tool)!,
        (args, context) => respond(tool, args, context),
      );
    }
    if (!onlyTool) {
      const completions = new Completions(services);
      registerResources(server, services, completions);
      registerPrompts(server, completions);
    }
    return server;

    async function respond(
      tool: Tool<Services>,
      args: Arguments,
      context: ServerContext,
    ): Promise<CallToolResult | InputRequiredResult> {
      const call = { userId: caller.userId, tool: tool.name, args };
      const settled = choice.settled(call, context);
      if (!settled.ok) return refuse(settled.error);
      const progress = ProgressSender.for(context);
      const work = { signal: caller.signal ?? context.mcpReq.signal, onProgress: progress?.report };
      const answer = await runTool(tool, { ...args, ...settled.value }, services, work);
      await progress?.flush();
      if (answer.ok) {
        caller.onOutcome?.("ok");
        return {
          structuredContent: answer.value,
          content: [{ type: "text", text: JSON.stringify(answer.value) }],
        };
      }
      if (answer.error.kind !== "ambiguous" || !canBeAsked(server, context)) {
        return refuse(answer.error);
      }
      caller.onOutcome?.("input_required");
      return choice.ask(call, settled.value, answer.error);
    }

    function refuse(error: DomainError): CallToolResult {
      caller.onOutcome?.(error.kind);
      return { isError: true, content: [{ type: "text", text: error.message }] };
    }
  };
}
