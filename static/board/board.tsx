/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useContext, useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { HostActions, type Refresh } from "./actions.ts";
import type { Answer, Problem } from "./answer.ts";
import { isBusy, type ToolCall, useHost } from "./host.ts";
import { Filters } from "./parts/filters.tsx";
import { Icon } from "./parts/icon.tsx";
import { LineLabels } from "./parts/lines.tsx";
import { PastTheEnd } from "./parts/lists.tsx";
import { Message, Skeleton } from "./parts/message.tsx";
import { Refused } from "./parts/refused.tsx";
import { OtherDay, Source } from "./parts/source.tsx";
import { Footnotes, Warnings } from "./parts/warnings.tsx";
import type { AnyResult } from "./view.ts";
import { dotted, offsetOf } from "./wording.ts";

/** A host may keep a result for longer than its shape lasts, so a view may yet throw. */
export function Board(): JSX.Element {
  const [fault] = useErrorBoundary();
  if (!fault) return <Frame />;
  return (
    <Message icon="stop" tone="bad" title="The Board could not draw this answer">
      The assistant still has all of it.
    </Message>
  );
}

/** What every state and every view shares. */
function Frame(): JSX.Element {
  const { call, refresh, actions } = useHost();
  const { answer, phase, problem } = call;
  const isChoosing = !answer && problem?.choice !== undefined;
  const heading = useRef<HTMLHeadingElement>(null);
  const depth = call.earlier?.length;
  // The button that was pressed has gone, and may have been far down a long answer.
  useLayoutEffect(() => {
    if (depth === undefined) return;
    heading.current!.focus({ preventScroll: true });
    heading.current!.scrollIntoView({ block: "nearest" });
  }, [depth]);
  const canRepeat = phase !== "waiting" && phase !== "no-host" && !isChoosing;
  return (
    <HostActions.Provider value={actions}>
      {actions.back && <button type="button" class="back" onClick={actions.back}>← Back</button>}
      <header>
        <div>
          <p class="topic">
            {dotted(
              answer?.view.topic ?? "Headway",
              answer?.result.city?.replace(/-[a-z]{2}$/, "").replaceAll("-", " "),
            )}
          </p>
          <h1 ref={heading} tabIndex={-1}>
            {answer?.view.title(answer.result) ?? call.tool?.title ?? "Transit Board"}
          </h1>
        </div>
        {canRepeat && <RefreshButton refresh={refresh} isBusy={isBusy(call)} />}
      </header>
      <p class="unseen" role="status">{phase === "refreshed" && !problem && "Refreshed"}</p>
      {answer ? <Answered call={call} answer={answer} /> : <Unanswered call={call} />}
    </HostActions.Provider>
  );
}

function Answered({ call, answer }: { call: ToolCall; answer: Answer }): JSX.Element {
  const { view, result } = answer;
  const rows = result[view.pages as keyof AnyResult] as unknown[] | undefined;
  // A view would take a later page with no rows for a list with none.
  const isPastTheEnd = rows?.length === 0 && Number(call.args?.offset) > 0;
  return (
    <>
      <div class="context">
        <Source answer={answer} />
        <OtherDay answer={answer} />
        <Filters
          names={(view.filters ?? []).filter((name) => name in (call.args ?? {}))}
          args={{ ...call.args, ...view.named?.(result), ...call.chosen }}
        />
      </div>
      <Failure problem={call.problem} lead="Refresh failed, so this is the earlier answer." />
      <Warnings answer={answer} />
      <LineLabels.Provider value={result.lineLabels ?? []}>
        {isPastTheEnd ? <PastTheEnd /> : view.body(result)}
      </LineLabels.Provider>
      {view.isPrintable && <SavePage name={view.topic} />}
      <Failure problem={call.pagingProblem} lead="The rest of the list could not be loaded." />
      <Footnotes answer={answer} />
      {result.rule && (
        <footer>{view.isPrintable ? plainRule(result.rule) : result.rule.text}</footer>
      )}
      {result.freshness && (
        <footer>Times are the city's own ({offsetOf(result.freshness.asOf)}).</footer>
      )}
    </>
  );
}

/** For a page that is handed on, to readers who have not seen the export's columns. */
function plainRule(rule: NonNullable<AnyResult["rule"]>): string {
  return `A trip is late when its ${rule.measured_on} is more than ${rule.late_threshold_min} min behind schedule. ` +
    `A timepoint is on time from ${rule.window_early_min} min early to ${rule.window_late_min} min late.`;
}

function Failure({ problem, lead }: { problem?: Problem; lead: string }): JSX.Element | null {
  if (!problem) return null;
  return (
    <div class="notice bad" role="alert">
      <Icon name="stop" />
      <p>
        <strong>{lead}</strong> {problem.plain}
      </p>
    </div>
  );
}

function Unanswered(
  { call: { phase, problem = { plain: "" } } }: { call: ToolCall },
): JSX.Element {
  switch (phase) {
    case "waiting":
    case "refreshing":
      return <Skeleton />;
    case "no-host":
      return (
        <Message icon="info" title="This page draws Headway's answers inside a chat">
          It holds no data of its own. Connect Headway to an assistant that supports MCP Apps, ask
          for the next train, and the answer appears here as a departure board.
        </Message>
      );
    case "cancelled":
      return <Message icon="pause" title="Cancelled before an answer came">{problem.plain}
      </Message>;
    default:
      return <Refused problem={problem} />;
  }
}

/** Uses `aria-disabled`, because a button that becomes `disabled` drops the keyboard's focus. */
function RefreshButton(
  { refresh, isBusy }: { refresh: Refresh; isBusy: boolean },
): JSX.Element {
  return (
    <>
      <button
        type="button"
        class={isBusy ? "refresh busy" : "refresh"}
        aria-disabled={isBusy || !refresh.ok}
        aria-describedby={refresh.ok ? undefined : "no-refresh"}
        onClick={refresh.ok ? refresh.value : undefined}
      >
        <Icon name="refresh" />
        <span>Refresh</span>
      </button>
      {!refresh.ok && <p id="no-refresh" class="small">To refresh, ask again: {refresh.error}.</p>}
    </>
  );
}

/** A frame may not print, so the page is saved, to be printed or sent on from there. */
function SavePage({ name }: { name: string }): JSX.Element | null {
  const { save } = useContext(HostActions);
  function savePage(): void {
    const page = document.documentElement.cloneNode(true) as HTMLElement;
    for (const part of page.querySelectorAll("script, button, meta[http-equiv]")) part.remove();
    page.removeAttribute("style");
    page.querySelector("title")!.textContent = name;
    save!(
      `${name.toLowerCase().replaceAll(" ", "-")}.html`,
      "text/html",
      `<!DOCTYPE html>${page.outerHTML}`,
    );
  }
  if (!save) return null;
  return (
    <div class="take-away">
      <button type="button" onClick={savePage}>
        <Icon name="save" /> Save to print
      </button>
    </div>
  );
}
