/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { CallToolResult, Client, Tool } from "@modelcontextprotocol/client";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../lib/thrown.ts";
import { hostBoard } from "./board-host.ts";
import { argumentsOf, commandFor, type Question } from "./question.ts";

/** Reading a large export for the first time takes a while. */
const LONGEST_WAIT_MS = 600_000;

interface AnswerProps {
  client: Client;
  tool: Tool;
  question: Question;
}

/** Asks once, and has the Board draw the reply. */
export function Answer({ client, tool, question }: AnswerProps): JSX.Element {
  const section = useRef<HTMLElement>(null);
  const frame = useRef<HTMLIFrameElement>(null);
  const [status, setStatus] = useState("Asking…");
  const [reply, setReply] = useState<CallToolResult>();

  async function ask(signal: AbortSignal): Promise<void> {
    const args = argumentsOf(tool, question);
    const replying = args.ok
      ? client.callTool({ name: tool.name, arguments: args.value }, {
        signal,
        timeout: LONGEST_WAIT_MS,
        onprogress: ({ message }) => setStatus(`${message ?? "Working"}…`),
      }).catch((thrown) => failure(`Headway did not answer: ${messageOf(thrown)}`))
      : failure(args.error.message);
    const board = await hostBoard(frame.current!, client, tool, signal);
    if (args.ok) await board.sendToolInput({ arguments: args.value });
    const result = await replying;
    if (signal.aborted) return;
    await board.sendToolResult(result);
    setReply(result);
    setStatus(result.isError ? "Not answered" : "Answered");
  }

  useEffect(() => {
    const leaving = new AbortController();
    section.current!.focus({ preventScroll: true });
    section.current!.scrollIntoView();
    ask(leaving.signal);
    return () => leaving.abort();
  }, []);

  return (
    <section class="answer" aria-label="Answer" tabIndex={-1} ref={section}>
      <p class={reply ? "spoken" : "small"} role="status">{status}</p>
      <iframe title="Transit Board" sandbox="allow-scripts" ref={frame} />
      <p class="small">
        In a terminal: <code>{commandFor(question)}</code>
      </p>
      {reply && (
        <details>
          <summary>What an assistant is given</summary>
          <pre>{textOf(reply)}</pre>
        </details>
      )}
    </section>
  );
}

function failure(text: string): CallToolResult {
  return { isError: true, content: [{ type: "text", text }] };
}

function textOf({ structuredContent, content }: CallToolResult): string {
  if (structuredContent) return JSON.stringify(structuredContent, null, 2);
  return content.flatMap((part) => part.type === "text" ? part.text : []).join("\n");
}
