import { z } from "zod";
import { invalid, messageOf, notFound } from "../domain/errors.ts";
import type { Result } from "../domain/result.ts";
import { type Answer, runTool } from "./run-tool.ts";
import type { Services } from "./services.ts";
import { toolNamed, TOOLS } from "./tools/all.ts";

/** One tool call from the command line. */
export async function callTool(
  services: Services,
  name: string | undefined,
  json = "{}",
): Promise<Result<Answer>> {
  const tool = toolNamed(name);
  if (!tool) {
    const problem = name ? `No tool is named '${name}'.` : "Name a tool.";
    return notFound(`${problem} The tools are:\n  ${TOOLS.map((one) => one.name).join("\n  ")}`);
  }
  let given: unknown;
  try {
    given = JSON.parse(json);
  } catch (thrown) {
    return invalid(
      `The arguments are not JSON (${messageOf(thrown)}). Quote them whole: '{"city":"nyc"}'.`,
    );
  }
  const args = tool.input.loose().safeParse(given);
  if (!args.success) {
    return invalid(`Invalid arguments for ${tool.name}:\n${z.prettifyError(args.error)}`);
  }
  return await runTool(tool, args.data, services, {});
}
