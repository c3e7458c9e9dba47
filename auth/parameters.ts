import { ok } from "../domain/result.ts";
import { type Outcome, refuse } from "./errors.ts";

/** The one scope. Whatever a client asks for, this is what it gets. */
export const SCOPE = "transit:read";

/** The named parameters; all others are ignored. An empty one is absent, and none may differ. */
export function readParameters<const Name extends string>(
  given: URLSearchParams,
  names: readonly Name[],
): Outcome<Partial<Record<Name, string>>> {
  const parameters: Partial<Record<Name, string>> = {};
  for (const name of names) {
    const [value, another] = new Set(given.getAll(name).filter(Boolean));
    if (another) return refuse("invalid_request", `Send ${name} only once.`);
    parameters[name] = value;
  }
  return ok(parameters);
}

/** RFC 8707. Clients omit `resource`, repeat it, and vary its case and final slash. */
export function checkResource(given: URLSearchParams, ours: string): Outcome<void> {
  const isOurs = (resource: string): boolean =>
    URL.parse(resource)?.href.replace(/\/$/, "") === ours;
  return given.getAll("resource").filter(Boolean).every(isOurs)
    ? ok(undefined)
    : refuse("invalid_target", `The only resource here is ${ours}.`);
}
