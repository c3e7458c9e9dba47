import { createHash } from "node:crypto";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  createRequestStateCodec,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type RequestStateCodec,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { invalid } from "../domain/errors.ts";
import { type DomainError, ok, type Result } from "../domain/result.ts";
import type { Arguments } from "./run-tool.ts";

const STATE_SECONDS = 300;
const INPUT_KEY = "station";

/** One call, as the client first made it. A choice is good for this call alone. */
export interface ToolCall {
  userId: string;
  tool: string;
  args: Arguments;
}

/** Signed, not encrypted; it holds nothing that the client was not shown. */
interface ChoiceState {
  call: string;
  /** Station ids chosen in earlier rounds, by argument. */
  settled: Record<string, string>;
  argument: string;
  offered: string[];
}

type Ambiguity = Extract<DomainError, { kind: "ambiguous" }>;

/** Asks which station was meant, for any tool, and keeps nothing between the rounds. */
export class StationChoice {
  readonly #codec: RequestStateCodec<ChoiceState>;

  constructor(key: string) {
    this.#codec = createRequestStateCodec<ChoiceState>({ key, ttlSeconds: STATE_SECONDS });
  }

  readonly verify = (state: string, context: ServerContext): Promise<ChoiceState> =>
    this.#codec.verify(state, context);

  /** The ids chosen so far, to replace the names that were ambiguous. */
  settled(call: ToolCall, { mcpReq }: ServerContext): Result<Record<string, string>> {
    const state = mcpReq.requestState<ChoiceState>();
    const response = inputResponse(mcpReq.inputResponses, INPUT_KEY);
    if (!state) {
      return response.kind === "missing"
        ? ok({})
        : invalid("A station choice needs the requestState that came with the question.");
    }
    if (state.call !== fingerprint(call)) {
      return invalid(
        "That station choice was offered for another call. Call again without requestState.",
      );
    }
    // With no answer, the question comes up again.
    if (response.kind !== "elicit") return ok(state.settled);
    const choices = `Call again with ${state.argument} set to one of ${state.offered.join(", ")}.`;
    if (response.action !== "accept") {
      return invalid(`The user did not choose a station. ${choices}`);
    }
    const id = state.offered.find((offered) => offered === response.content?.stationId);
    return id
      ? ok({ ...state.settled, [state.argument]: id })
      : invalid(`That station was not offered. ${choices}`);
  }

  async ask(
    call: ToolCall,
    settled: Record<string, string>,
    { argument, candidates }: Ambiguity,
  ): Promise<InputRequiredResult> {
    const offered = candidates.map(({ id }) => id);
    const thing = argument === "city" ? "city" : "station";
    const question = inputRequired.elicit({
      message: `Which ${thing} do you mean by '${call.args[argument]}'?`,
      requestedSchema: {
        type: "object",
        properties: {
          stationId: {
            type: "string",
            title: thing === "city" ? "City" : "Station",
            oneOf: candidates.map(({ id, label }) => ({ const: id, title: label })),
          },
        },
        required: ["stationId"],
      },
    });
    const requestState = await this.#codec.mint({
      call: fingerprint(call),
      settled,
      argument,
      offered,
    });
    return inputRequired({ inputRequests: { [INPUT_KEY]: question }, requestState });
  }
}

/** A 2026 request carries its capabilities; a 2025 connection over stdio gave them when it opened. */
export function canBeAsked(server: Server, { mcpReq }: ServerContext): boolean {
  const envelope: Record<string, unknown> | undefined = mcpReq.envelope;
  const capabilities = envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
  const { elicitation } = capabilities ?? server.getClientCapabilities() ?? {};
  return elicitation !== undefined &&
    (elicitation.form !== undefined || elicitation.url === undefined);
}

function fingerprint({ userId, tool, args }: ToolCall): string {
  const entries = Object.entries(args).sort(([a], [b]) => a < b ? -1 : 1);
  return createHash("sha256").update(JSON.stringify([userId, tool, entries])).digest("base64url");
}
