import { ok } from "../domain/result.ts";
import type { Client, Clients } from "./clients.ts";
import { type Outcome, refuse } from "./errors.ts";
import { checkResource, readParameters } from "./parameters.ts";
import { isRegisteredRedirect } from "./redirect-uri.ts";

const MAX_STATE_LENGTH = 8192;

/** Who asks, and where the answer goes. Until both are trusted, no error may be redirected. */
export async function readRequester(
  query: URLSearchParams,
  clients: Clients,
): Promise<Outcome<{ client: Client; redirectUri: string }>> {
  const parameters = readParameters(query, ["client_id", "redirect_uri"]);
  if (!parameters.ok) return parameters;
  const { client_id, redirect_uri } = parameters.value;
  if (!client_id) return refuse("invalid_request", "The link does not say which app is asking.");
  const client = await clients.find(client_id);
  if (!client.ok) return client;

  const { redirectUris } = client.value;
  const redirectUri = redirect_uri ?? (redirectUris.length === 1 ? redirectUris[0] : "");
  return isRegisteredRedirect(redirectUri, redirectUris)
    ? ok({ client: client.value, redirectUri })
    : refuse(
      "invalid_request",
      "The link's redirect_uri is not an https or loopback address that this app has registered.",
    );
}

/** Checks the rest of the request, and gives its PKCE challenge. */
export function readChallenge(query: URLSearchParams, resource: string): Outcome<string> {
  const parameters = readParameters(query, [
    "response_type",
    "code_challenge",
    "code_challenge_method",
    "state",
  ]);
  if (!parameters.ok) return parameters;
  const { response_type, code_challenge = "", code_challenge_method, state = "" } =
    parameters.value;
  if (response_type !== "code") {
    const code = response_type ? "unsupported_response_type" : "invalid_request";
    return refuse(code, "response_type must be code.");
  }
  if (code_challenge_method !== "S256" || !/^[\w-]{43}$/.test(code_challenge)) {
    return refuse("invalid_request", "PKCE is required: send a code_challenge made with S256.");
  }
  if (state.length > MAX_STATE_LENGTH) {
    return refuse("invalid_request", `state must be at most ${MAX_STATE_LENGTH} characters.`);
  }
  const target = checkResource(query, resource);
  return target.ok ? ok(code_challenge) : target;
}
