import { Server } from "@modelcontextprotocol/server";
import { VERSION } from "../lib/about.ts";
import { answerCall, type Caller } from "./answer-call.ts";
import { SERVER_NAME } from "./services.ts";
import { StationChoice } from "./station-choice.ts";

export const PROTOCOL_VERSION = "2026-07-28";

const IDENTITY = { name: SERVER_NAME, title: "Headway", version: VERSION };

/**
 * Returns the maker of a server for each caller. Tools go through the SDK's plain handlers: its
 * `registerTool` would convert and register the schemas anew for every request.
 */
export function serverFactory(
  stateKey: string,
  origin?: string,
): (caller: Caller) => Promise<Server> {
  const choice = new StationChoice(stateKey);
  const requestState = { verify: choice.verify };
  const parts = { identity: IDENTITY, requestState, origin };
  return async (caller) => {
    const server = caller.onlyCallsTool
      ? new Server(IDENTITY, { requestState, capabilities: { tools: { listChanged: false } } })
      : (await import("./whole-server.ts")).wholeServer(caller, parts);
    server.setRequestHandler(
      "tools/call",
      (request, context) => answerCall({ server, caller, choice }, request, context),
    );
    return server;
  };
}
