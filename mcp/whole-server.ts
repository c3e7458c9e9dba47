import {
  type Implementation,
  type JSONRPCMessage,
  McpServer,
  ProtocolErrorCode,
  type Server,
  type ServerOptions,
  type Tool as ListedTool,
} from "@modelcontextprotocol/server";
import type { Caller } from "./answer-call.ts";
import { BOARD_MIME_TYPE } from "./board-page.ts";
import { Completions } from "./completion.ts";
import { instructionsFor } from "./instructions.ts";
import { registerPrompts } from "./prompts.ts";
import { LONG_AND_PUBLIC, registerResources } from "./resources.ts";
import { listTools } from "./tool-listing.ts";

const FIXED_LIST = { listChanged: false };
const EXTENSIONS = { "io.modelcontextprotocol/ui": { mimeTypes: [BOARD_MIME_TYPE] } };
const CACHE_HINTS = {
  "server/discover": LONG_AND_PUBLIC,
  "tools/list": LONG_AND_PUBLIC,
  "prompts/list": LONG_AND_PUBLIC,
  "resources/list": LONG_AND_PUBLIC,
  "resources/templates/list": LONG_AND_PUBLIC,
};

let tools: ListedTool[] | undefined;

interface ServerParts extends Pick<ServerOptions, "requestState"> {
  identity: Implementation;
  /** Absent over stdio. */
  origin: string | undefined;
}

/** A server for all but tool calls: discovery, lists, resources, prompts and completions. */
export function wholeServer(
  { services, isLegacy }: Caller,
  { identity, requestState, origin }: ServerParts,
): Server {
  const whole = new McpServer(identity, {
    requestState,
    instructions: instructionsFor(services.transit.cities.own),
    capabilities: { prompts: FIXED_LIST, resources: FIXED_LIST, extensions: EXTENSIONS },
    cacheHints: CACHE_HINTS,
  });
  const completions = new Completions(services);
  registerResources(whole, services, completions, origin);
  registerPrompts(whole, completions);
  whole.server.registerCapabilities({ tools: FIXED_LIST });
  whole.server.setRequestHandler("tools/list", () => ({ tools: tools ??= listTools() }));
  if (isLegacy) useLegacyErrors(whole.server);
  return whole.server;
}

/**
 * MCP 2025 gives a missing resource its own code. The SDK sends 2026's to every client, whatever a
 * handler throws, so it is changed on the way out.
 */
function useLegacyErrors(server: Server): void {
  const connect = server.connect.bind(server);
  server.connect = (transport) => {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => send(withLegacyCode(message), options);
    return connect(transport);
  };
}

function withLegacyCode(message: JSONRPCMessage): JSONRPCMessage {
  if (!("error" in message)) return message;
  const { code, data } = message.error;
  const isMissingResource = code === ProtocolErrorCode.InvalidParams &&
    data instanceof Object && "uri" in data;
  if (!isMissingResource) return message;
  return { ...message, error: { ...message.error, code: ProtocolErrorCode.ResourceNotFound } };
}
