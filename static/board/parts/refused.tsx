/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { labelOf } from "../../../domain/argument-labels.ts";
import type { Choice } from "../../../mcp/board-data.ts";
import { HostActions } from "../actions.ts";
import type { Problem } from "../answer.ts";
import { capitalised } from "../wording.ts";
import { Message } from "./message.tsx";

/** Red is kept for a failure. A question that needs mending is not one. */
export function Refused(
  { problem: { kind, choice, plain: words, isLoading, share } }: { problem: Problem },
): JSX.Element {
  if (choice) return <Choices choice={choice} isGuess={kind === "not_found"} />;
  if (isLoading) {
    return (
      <Message icon="clock" title="Still loading">
        {words} Refresh in a moment.
        <progress value={share} aria-label="Loaded so far" />
      </Message>
    );
  }
  switch (kind) {
    case "not_found":
      return (
        <Message icon="search" tone="warn" title="Headway has no answer to that">{words}</Message>
      );
    case "invalid":
      return (
        <Message icon="info" tone="warn" title="That cannot be answered as asked">{words}</Message>
      );
    case "unavailable":
      return <Message icon="unknown" tone="bad" title="Unknown just now">{words}</Message>;
    default:
      return <Message icon="stop" tone="bad" title="No answer">{words}</Message>;
  }
}

function Choices({ choice, isGuess }: { choice: Choice; isGuess: boolean }): JSX.Element {
  const { choose } = useContext(HostActions);
  const typed = choice.args[choice.argument];
  const asked = typed ? `“${typed}”` : labelOf(choice.argument).toLowerCase();
  return (
    <section>
      <h2>
        {isGuess
          ? `Nothing is called ${asked}. Is it one of these?`
          : `Which ${asked} do you mean?`}
      </h2>
      <ul class="choices">
        {choice.candidates.map((candidate) => (
          <li key={candidate.id}>
            {choose
              ? (
                <button type="button" onClick={() => choose(candidate)}>
                  {capitalised(candidate.label)}
                </button>
              )
              : capitalised(candidate.label)}
          </li>
        ))}
      </ul>
      {!choose && <p class="small key">Tell the assistant which one.</p>}
    </section>
  );
}
