/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { Fragment, type JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Answer } from "./answer.tsx";
import { EXAMPLE_GROUPS } from "./examples.ts";
import { addressOf, type Question, questionInAddress } from "./question.ts";
import type { Server } from "./server.ts";
import { ToolForm } from "./tool-form.tsx";

/** The address holds the question, so it can be reloaded, shared and gone back to. */
export function TryPage({ server }: { server: Server }): JSX.Element {
  const [{ question, turn }, setAsked] = useState({ question: questionInAddress(), turn: 0 });
  const follow = (): void =>
    setAsked(({ turn }) => ({ question: questionInAddress(), turn: turn + 1 }));
  useEffect(() => addEventListener("popstate", follow), []);

  function ask(next: Question): void {
    const address = addressOf(next);
    if (address !== location.pathname + location.search) history.pushState(null, "", address);
    follow();
  }

  const tool = server.tools.find(({ name }) => name === question?.tool);
  return (
    <>
      <div class="bench">
        <Fragment key={turn}>
          <ToolForm server={server} question={question} onAsk={ask} />
          {question && tool
            ? <Answer client={server.client} tool={tool} question={question} onRetry={follow} />
            : (
              <p class="unasked">
                {question && <strong>{`No tool is named “${question.tool}”. `}</strong>}
                Fill in the form, or choose a question below. The answer is drawn here.
              </p>
            )}
        </Fragment>
      </div>
      <Examples onAsk={ask} />
    </>
  );
}

function Examples({ onAsk }: { onAsk(question: Question): void }): JSX.Element {
  function open(event: MouseEvent, question: Question): void {
    const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (wantsNewTab) return;
    event.preventDefault();
    onAsk(question);
  }

  return (
    <nav class="columns" aria-label="Example questions">
      {EXAMPLE_GROUPS.map(({ heading, note, code, examples }) => (
        <div class="panel" key={heading}>
          <h2>{heading}</h2>
          <ul class="stops">
            {examples.map((example) => (
              <li key={example.text}>
                <a href={addressOf(example)} onClick={(event) => open(event, example)}>
                  {example.text}
                </a>
              </li>
            ))}
          </ul>
          <p class="small">
            {note} <code>{code}</code>
          </p>
        </div>
      ))}
    </nav>
  );
}
