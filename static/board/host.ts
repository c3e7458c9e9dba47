import {
  App,
  applyDocumentTheme,
  type McpUiHostCapabilities,
  type McpUiHostContext,
} from "@modelcontextprotocol/ext-apps";
import { useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { type Candidate, err, ok, type Result } from "../../domain/result.ts";
import type { Choice } from "../../mcp/board-data.ts";
import type { Actions, Refresh } from "./actions.ts";
import { type Answer, type Problem, readAnswer, withNextPage } from "./answer.ts";
import type { AnyResult, View } from "./view.ts";

const HANDSHAKE_TIMEOUT_MS = 15_000;
/** The most that a tool gives at once. */
const PAGE_ROWS = 1000;
const PAGES_AT_ONCE = 10;
/** What a further question keeps from the one that led to it. */
const CARRIED = ["city", "dataset", "profile", "gtfs", "file"];

type Arguments = Record<string, unknown>;

interface Asked {
  name: string;
  args: Arguments;
  chosen?: ToolCall["chosen"];
  /** What it gave last time. */
  answer?: Answer;
}

/** What the host has told the Board about one tool call. */
export interface ToolCall {
  phase: "waiting" | "no-host" | "cancelled" | "settled" | "refreshing" | "refreshed" | "paging";
  /** The last good answer. It outlives a failed refresh. */
  answer?: Answer;
  /** Why the last attempt gave no answer. */
  problem?: Problem;
  /** Why the list stops short of the pages that were asked for. */
  pagingProblem?: Problem;
  args?: Arguments;
  /** The calls that the reader came to this one from. */
  earlier?: Asked[];
  /** The names of what the reader tapped, by the argument that now holds its id. */
  chosen?: Record<string, string>;
  tool?: { name: string; title?: string };
  capabilities?: McpUiHostCapabilities;
}

interface Session {
  app: App;
  call: ToolCall;
  update(change: Partial<ToolCall>): void;
  /** Starts on something new. The `update` that it gives does nothing once something newer has started. */
  begin(change: Partial<ToolCall>): Session["update"];
}

export function useHost(): { call: ToolCall; refresh: Refresh; actions: Actions } {
  const [app] = useState(() => new App({ name: "Headway Transit Board", version: "1" }));
  const [call, update] = useReducer<ToolCall, Partial<ToolCall>>(
    (before, change) => ({ ...before, ...change }),
    { phase: parent === self ? "no-host" : "waiting" },
  );
  const turns = useRef(0);
  const begin: Session["begin"] = (change) => {
    const turn = ++turns.current;
    update(change);
    return (outcome) => turn === turns.current && update(outcome);
  };
  const session = { app, call, update, begin };
  useLayoutEffect(() => {
    if (call.phase !== "no-host") listen(session);
  }, []);
  return { call, refresh: refreshOf(session), actions: actionsOf(session) };
}

function listen({ app, update }: Session): void {
  const follow = (context: McpUiHostContext = {}): void => {
    adoptLook(context);
    if (context.toolInfo) update({ tool: context.toolInfo.tool });
  };
  app.ontoolinput = (input) => update({ args: input.arguments ?? {} });
  app.ontoolresult = (reply) => update({ phase: "settled", ...outcomeOf(readAnswer(reply)) });
  app.ontoolcancelled = ({ reason = "" }) =>
    update({ phase: "cancelled", problem: { plain: reason } });
  app.onhostcontextchanged = follow;
  app.onteardown = () => ({});
  app.connect(undefined, { timeout: HANDSHAKE_TIMEOUT_MS }).then(() => {
    follow(app.getHostContext());
    update({ capabilities: app.getHostCapabilities() });
  }, () => update({ phase: "no-host" }));
}

function adoptLook({ theme, styles }: McpUiHostContext): void {
  if (theme) applyDocumentTheme(theme);
  const font = styles?.variables?.["--font-sans"];
  if (font) document.documentElement.style.setProperty("--font-sans", font);
}

function outcomeOf(read: Result<Answer, Problem>): Partial<ToolCall> {
  return read.ok
    ? { answer: read.value, problem: undefined, pagingProblem: undefined }
    : { problem: read.error };
}

function ask(app: App, name: string, args: Arguments): Promise<Result<Answer, Problem>> {
  return app.callServerTool({ name, arguments: args })
    .then(readAnswer, (error: Error) => err({ plain: error.message || "No reply came." }));
}

export function isBusy({ phase }: ToolCall): boolean {
  return phase === "refreshing" || phase === "paging";
}

function refreshOf({ app, call, begin }: Session): Refresh {
  const { args } = call;
  const name = call.answer?.view.tool ?? call.tool?.name;
  if (!call.capabilities?.serverTools) return err("this app does not let the Board call tools");
  if (!name) return err("this app did not say which tool was called");
  if (!args) return err("this app did not say what was asked");
  return ok(async () => {
    if (isBusy(call)) return;
    const update = begin({ phase: "refreshing" });
    update({ phase: "refreshed", ...outcomeOf(await ask(app, name, args)) });
  });
}

function actionsOf(session: Session): Actions {
  const { capabilities = {}, problem, answer, args, phase, chosen, earlier = [] } = session.call;
  const actions: Actions = { isLoadingMore: phase === "paging" };
  const choice = problem?.choice;
  if (capabilities.serverTools && choice) {
    actions.choose = (candidate) => choose(session, choice, candidate);
  }
  if (capabilities.serverTools && args && answer?.view.pages && answer.result.nextOffset) {
    actions.loadMore = () => loadMore(session, answer, args);
  }
  if (answer) {
    const isCut = (list: string): boolean =>
      list === answer.view.pages && Boolean(answer.result.nextOffset || args?.offset) ||
      answer.warnings.some(({ cut }) =>
        cut?.list === list &&
        cut.total > (answer.result[list as keyof AnyResult] as unknown[]).length
      );
    actions.isCut = isCut;
    actions.everyRow = (list) =>
      list === answer.view.pages && isCut(list) && capabilities.serverTools && args
        ? (onPage) => everyRow(session.app, answer.view, args, onPage)
        : undefined;
  }
  if (capabilities.serverTools && answer && args) {
    const carriedTo = (tool: string): Arguments =>
      Object.fromEntries(
        Object.entries(args).filter(([name]) =>
          CARRIED.includes(name) || name === "stepFree" && tool === "plan_trip"
        ),
      );
    const here = { name: answer.view.tool, args, chosen, answer };
    actions.open = (name, own) =>
      show(session, { name, args: { ...carriedTo(name), ...own } }, [...earlier, here]);
  }
  if (earlier.length > 0) actions.back = () => show(session, earlier.at(-1)!, earlier.slice(0, -1));
  if (capabilities.downloadFile) actions.save = (...file) => save(session.app, ...file);
  return actions;
}

async function choose(session: Session, choice: Choice, { id, label }: Candidate): Promise<void> {
  const { app, call, begin } = session;
  const args = { ...choice.args, [choice.argument]: id };
  const chosen = { ...call.chosen, [choice.argument]: label };
  const update = begin({
    phase: "refreshing",
    args,
    chosen,
    tool: call.tool ?? { name: choice.tool },
  });
  update({ phase: "settled", ...outcomeOf(await ask(app, choice.tool, args)) });
  if (!call.capabilities?.updateModelContext) return;
  // Or the assistant would go on waiting to hear which was meant.
  const text = `On the Board, the user chose ${label}: ${choice.tool} ${JSON.stringify(args)}`;
  await app.updateModelContext({ content: [{ type: "text", text }] }).catch(() => {});
}

/** An answer that is gone back to is shown at once, since the rider may be underground by now. */
async function show(
  { app, begin }: Session,
  { name, args, chosen, answer }: Asked,
  earlier: Asked[],
): Promise<void> {
  const update = begin({
    phase: "refreshing",
    answer,
    problem: undefined,
    pagingProblem: undefined,
    tool: { name },
    args,
    chosen,
    earlier,
  });
  update({ phase: "settled", ...outcomeOf(await ask(app, name, args)) });
}

async function everyRow(
  app: App,
  { tool, pages }: View,
  args: Arguments,
  onPage: (rows: number) => void,
): Promise<Result<object[], string>> {
  const rows: object[] = [];
  for (let offset: number | null | undefined = 0; typeof offset === "number";) {
    const page = await ask(app, tool, { ...args, offset, limit: PAGE_ROWS });
    if (!page.ok) return err(page.error.plain);
    onPage(rows.push(...page.value.result[pages as keyof AnyResult] as object[]));
    offset = page.value.result.nextOffset;
  }
  return ok(rows);
}

async function loadMore(
  { app, call, begin }: Session,
  first: Answer,
  args: Arguments,
): Promise<void> {
  if (isBusy(call)) return;
  const update = begin({ phase: "paging", pagingProblem: undefined });
  let answer = first;
  for (let pages = 0; pages < PAGES_AT_ONCE && answer.result.nextOffset; pages++) {
    const paging = { offset: answer.result.nextOffset, limit: PAGE_ROWS };
    const page = await ask(app, answer.view.tool, { ...args, ...paging });
    if (!page.ok) return update({ phase: "settled", answer, pagingProblem: page.error });
    answer = withNextPage(answer, page.value);
  }
  update({ phase: "settled", answer });
}

function save(app: App, name: string, mimeType: string, text: string): Promise<boolean> {
  const resource = { uri: `file:///${name}`, mimeType, text };
  return app.downloadFile({ contents: [{ type: "resource", resource }] })
    .then(({ isError }) => !isError, () => false);
}
