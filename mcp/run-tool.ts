import { cancelled, unavailable } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import { listed, shortened } from "../domain/wording.ts";
import type { Work } from "../domain/work.ts";
import type { Services } from "./services.ts";
import type { Tool } from "./tool.ts";

export type Arguments = Record<string, unknown>;
export type Answer = Record<string, unknown>;

/** Runs a tool on arguments that have passed its schema, unknown ones still among them. */
export async function runTool(
  tool: Tool<Services>,
  args: Arguments,
  services: Services,
  work: Work,
): Promise<Result<Answer>> {
  const answer = await guarded(tool.name, () => tool.run(args, services, work));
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
    console.error(
      JSON.stringify({
        fault: name,
        stack: thrown instanceof Error ? thrown.stack : String(thrown),
      }),
    );
    return unavailable(
      `${name} failed because of a fault in Headway. The server's log has the details.`,
    );
  }
}
