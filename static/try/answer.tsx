/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { CallToolRequest, CallToolResult, Client, Tool } from "@modelcontextprotocol/client";
import { useEffect, useRef, useState } from "preact/hooks";
import {
  type BoardWarning,
  type Refusal,
  REFUSAL_KEY,
  WARNINGS_KEY,
} from "../../mcp/board-data.ts";
import { hostBoard } from "./board-host.ts";
import { isExample } from "./examples.ts";
import { argumentsOf, commandFor, keepCity, type Question } from "./question.ts";

/** Slow work reports its progress, so a longer silence is a server that has gone. */
const LONGEST_SILENCE_MS = 45_000;
const ASK_AGAIN_MS = { unanswered: 1500, answered: 5000 };

type Call = CallToolRequest["params"];

interface AnswerProps {
  client: Client;
  tool: Tool;
  question: Question;
  onRetry(): void;
}

interface Waiting {
  words: string;
  share?: number;
}

/** The call that the Board is showing, and its reply. */
interface Exchange {
  call: Call;
  reply: CallToolResult;
}

/** Asks, again while a download goes on, and has the Board draw the reply. */
export function Answer({ client, tool, question, onRetry }: AnswerProps): JSX.Element {
  const section = useRef<HTMLElement>(null);
  const frame = useRef<HTMLIFrameElement>(null);
  const [waiting, setWaiting] = useState<Waiting | undefined>({ words: "Asking…" });
  const [exchange, setExchange] = useState<Exchange>();
  const [isUnreachable, setUnreachable] = useState(false);

  async function ask(signal: AbortSignal): Promise<void> {
    let latest: Call | undefined;
    const hosting = hostBoard(frame.current!, tool, signal, async (call) => {
      latest = call;
      setWaiting(undefined);
      const reply = await send(call).catch(() => refusal(UNREACHABLE, "unavailable"));
      if (isLatest(call)) follow(call, reply, true).catch(giveUp);
      return reply;
    });
    // The server's own failure is the one to tell of.
    hosting.catch(() => {});
    const isLatest = (call: Call): boolean => call === latest && !signal.aborted;
    const send = (call: Call): Promise<CallToolResult> =>
      client.callTool(call, {
        signal,
        timeout: LONGEST_SILENCE_MS,
        resetTimeoutOnProgress: true,
        onprogress: ({ message = "Working", progress, total }) =>
          isLatest(call) && setWaiting({ words: `${message}…`, share: total && progress / total }),
      });

    /** `isDrawn` is for the reply to a call of the Board's own. */
    async function follow(call: Call, reply: CallToolResult, isDrawn = false): Promise<void> {
      const loading = loadingIn(reply);
      const isFitToDraw = !(loading && reply.isError);
      if (!isDrawn && isFitToDraw) {
        const board = await hosting;
        await board.sendToolInput({ arguments: call.arguments });
        await board.sendToolResult(reply);
      }
      if (isDrawn || isFitToDraw) setExchange({ call, reply });
      if (!reply.isError && !isExample(question)) keepCity(call.arguments?.city);
      // A further page is no answer by itself, so it is not asked for again.
      const isWaiting = loading && call.arguments?.offset === undefined;
      setWaiting(isWaiting ? loading : undefined);
      if (!isWaiting) return;
      await new Promise((resolve) =>
        setTimeout(resolve, ASK_AGAIN_MS[reply.isError ? "unanswered" : "answered"])
      );
      const next = isLatest(call) && await send(call);
      if (next && isLatest(call)) await follow(call, next);
    }

    const args = argumentsOf(tool, question);
    const call = latest = { name: tool.name, arguments: args.ok ? args.value : {} };
    await follow(
      call,
      args.ok ? await send(call) : refusal(args.error.plain ?? args.error.message, "invalid"),
    );
  }

  function giveUp(): void {
    setWaiting(undefined);
    setUnreachable(true);
  }

  useEffect(() => {
    const leaving = new AbortController();
    section.current!.focus({ preventScroll: true });
    section.current!.scrollIntoView({ block: "nearest" });
    ask(leaving.signal).catch(giveUp);
    return () => leaving.abort();
  }, []);

  const isBriefing = exchange?.call.name === "otp_briefing" && !exchange.reply.isError;
  return (
    <section
      class={isBriefing ? "answer one-page" : "answer"}
      aria-label="Answer"
      tabIndex={-1}
      ref={section}
    >
      <p class={waiting ? "small" : "spoken"} role="status">
        {waiting?.words ?? (exchange && !exchange.reply.isError ? "Answered" : "Not answered")}
      </p>
      {waiting && (
        <progress key={waiting.share === undefined} value={waiting.share} aria-label="Progress" />
      )}
      {isUnreachable && <Unreachable onRetry={onRetry} />}
      <iframe
        title="Transit Board"
        sandbox="allow-scripts"
        ref={frame}
        class={exchange ? undefined : "unfilled"}
      />
      {isBriefing && <button type="button" onClick={() => print()}>Print</button>}
      {exchange && (
        <details>
          <summary>What an assistant is given</summary>
          <p class="small">
            In a terminal: <code>{commandFor(exchange.call)}</code>
          </p>
          <pre>{textOf(exchange.reply)}</pre>
        </details>
      )}
    </section>
  );
}

const UNREACHABLE = "Headway did not answer. Check that its server is running.";

export function Unreachable({ onRetry }: { onRetry(): void }): JSX.Element {
  return (
    <div class="notice unreachable" role="alert">
      <p>{UNREACHABLE}</p>
      <button type="button" onClick={onRetry}>Try again</button>
    </div>
  );
}

/** The download that a reply waits for, or would be better for. */
function loadingIn({ isError, _meta }: CallToolResult): Waiting | undefined {
  const said = isError
    ? [_meta?.[REFUSAL_KEY] as Refusal | undefined]
    : _meta?.[WARNINGS_KEY] as BoardWarning[] | undefined;
  const loading = said?.find((one) => one?.isLoading);
  if (!loading) return undefined;
  const words = isError
    ? `${loading.plain} The answer will follow.`
    : "More is loading, and this answer will be updated.";
  return { words, share: loading.share };
}

function refusal(plain: string, kind: Refusal["kind"]): CallToolResult {
  return {
    isError: true,
    content: [{ type: "text", text: plain }],
    _meta: { [REFUSAL_KEY]: { kind, plain } },
  };
}

function textOf({ structuredContent, content }: CallToolResult): string {
  if (structuredContent) return JSON.stringify(structuredContent, null, 2);
  return content.flatMap((part) => part.type === "text" ? part.text : []).join("\n");
}
