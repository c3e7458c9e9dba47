import { cancelled, invalid, notFound, unavailable } from "../domain/errors.ts";
import { logBug } from "../lib/fault-log.ts";
import { ok, type Result } from "../domain/result.ts";
import { listed, shortened } from "../lib/wording.ts";
import type { Work } from "../domain/work.ts";
import type { Services } from "./services.ts";
import type { Tool } from "./tool.ts";
import { allTools, lookUpTool } from "./tool-lookup.ts";

/** Each wrong item of a list gets a message of its own. */
const MAX_PROBLEMS_TEXT = 2000;

export type Arguments = Record<string, unknown>;
export type Answer = Record<string, unknown>;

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
      `Invalid arguments for ${tool.name}. ${shortened(problems.join("; "), MAX_PROBLEMS_TEXT)}.`,
    );
  }
  const answer = await guarded(tool.name, () => tool.run(checked.data, services, work));
  // A feed that the caller stopped waiting for would otherwise count as an outage.
  if (work.signal?.aborted) return cancelled();
  const ignored = Object.keys(args).filter((name) => !Object.hasOwn(tool.input.shape, name));
  if (!answer.ok || ignored.length === 0) return answer;
  // A misspelt `stepFree` must not pass in silence, yet a needless `city` should not fail the call.
  const warning = `Ignored, because ${tool.name} has no such argument: ${
    shortened(listed(ignored), 200)
  }.`;
  return ok({ ...answer.value, warnings: [...answer.value.warnings as string[], warning] });
}

/** The SDK would send a thrown error's message to the client, and that may hold anything. */
export async function guarded<T>(name: string, run: () => Promise<Result<T>>): Promise<Result<T>> {
  try {
    return await run();
  } catch (thrown) {
    logBug(name, thrown);
    return unavailable(
      `${name} failed because of a fault in Headway. The server's log has the details.`,
    );
  }
}
