import type { z } from "zod";
import { labelOf } from "../domain/argument-labels.ts";
import { cancelled, invalid, notFound, unavailable } from "../domain/errors.ts";
import { argumentWords, either, plainOf, say } from "../domain/message.ts";
import { ok, type Result } from "../domain/result.ts";
import { type Warning, warning } from "../domain/warning.ts";
import type { Work } from "../domain/work.ts";
import { unique } from "../lib/collections.ts";
import { logBug } from "../lib/fault-log.ts";
import { listed, shortened } from "../lib/wording.ts";
import type { Services } from "./services.ts";
import { allTools, lookUpTool } from "./tool-lookup.ts";
import type { Tool } from "./tool.ts";

/** Each wrong item of a list gets a message of its own. */
const MAX_PROBLEMS_TEXT = 2000;

export type Arguments = Record<string, unknown>;

export interface Answer {
  /** As the model gets it. */
  result: Record<string, unknown>;
  /** Its warnings and footnotes, as data. */
  warnings: Warning[];
}

export async function findTool(name: string): Promise<Result<Tool<Services>>> {
  const tool = await lookUpTool(name);
  if (tool) return ok(tool);
  const problem = name ? `No tool is named '${shortened(name, 60)}'.` : "Name a tool.";
  const names = (await allTools()).map((one) => one.name);
  return notFound(`${problem} The tools are ${listed(names)}.`);
}

export async function runTool(
  tool: Tool<Services>,
  args: Arguments,
  services: Services,
  work: Work,
): Promise<Result<Answer>> {
  const checked = tool.input.safeParse(args);
  if (!checked.success) {
    const problems = checked.error.issues.map(({ path, message }) => [...path, message].join(": "));
    return invalid(
      either(
        `Invalid arguments for ${tool.name}. ${shortened(problems.join("; "), MAX_PROBLEMS_TEXT)}.`,
        shortened(
          unique(checked.error.issues.map((issue) => plainProblem(issue, args))).join(" "),
          MAX_PROBLEMS_TEXT,
        ),
      ),
    );
  }
  const answer = await guarded(tool.name, () => tool.run(checked.data, services, work));
  // A feed that the caller stopped waiting for would otherwise count as an outage.
  if (work.signal?.aborted) return cancelled();
  if (!answer.ok) return answer;
  const ignored = Object.keys(args).filter((name) => !Object.hasOwn(tool.input.shape, name));
  const warnings = [...answer.value.warnings as Warning[]];
  // A misspelt `stepFree` must not pass in silence, yet a needless `city` should not fail the call.
  if (ignored.length > 0) {
    const named = (names: string[]): string => shortened(listed(names), 200);
    warnings.push(warning(
      "question",
      either(
        `Ignored, because ${tool.name} has no such argument: ${named(ignored)}.`,
        `Part of the question was not understood, and was ignored: ${
          named(ignored.map((name) => labelOf(name).toLowerCase()))
        }.`,
      ),
    ));
  }
  return ok({ result: withMessages(answer.value, warnings), warnings });
}

/** A result as it is sent. */
export function withMessages(result: object, warnings: readonly Warning[]): Answer["result"] {
  const messages = (areFootnotes: boolean): string[] =>
    warnings.filter(({ weight }) => (weight === "footnote") === areFootnotes).map(({ message }) =>
      message
    );
  const footnotes = messages(true);
  return { ...result, warnings: messages(false), ...footnotes.length > 0 && { footnotes } };
}

function plainProblem({ path: [name], ...issue }: z.core.$ZodIssue, args: Arguments): string {
  const label = plainOf(argumentWords(String(name)));
  if (args[String(name)] === undefined) return `${label} is needed.`;
  if (issue.code === "too_big" && issue.origin === "number") {
    return `${label} can be ${issue.maximum} at most.`;
  }
  if (issue.code === "too_small" && issue.origin === "number") {
    return `${label} must be at least ${issue.minimum}.`;
  }
  if (issue.code === "invalid_value") {
    return `${label} must be ${listed(issue.values.map(String), "or")}.`;
  }
  return issue.code === "too_big" ? `${label} is too long.` : `${label} was not understood.`;
}

/** The SDK would send a thrown error's message to the client, and that may hold anything. */
export async function guarded<T>(name: string, run: () => Promise<Result<T>>): Promise<Result<T>> {
  try {
    return await run();
  } catch (thrown) {
    logBug(name, thrown);
    return unavailable(
      say`${
        either(name, "That")
      } failed because of a fault in Headway. The server's log has the details.`,
    );
  }
}
