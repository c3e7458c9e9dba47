import { ok } from "../domain/result.ts";
import { type Clients, GRANT_TYPES } from "./clients.ts";
import { type Outcome, refuse } from "./errors.ts";
import type { Grants, Tokens } from "./grants.ts";
import { checkResource, readParameters } from "./parameters.ts";
import type { Change } from "./store.ts";

/** What a client posts to `/token` or `/revoke`. */
export interface ClientRequest {
  form: URLSearchParams;
  /** From HTTP Basic authentication. */
  basic?: { username: string; password: string };
}

interface Parts {
  clients: Clients;
  grants: Grants;
  resource: string;
}

export async function answerTokenRequest(
  request: ClientRequest,
  parts: Parts,
): Promise<Outcome<Tokens>> {
  const parameters = readParameters(request.form, [
    "grant_type",
    "code",
    "code_verifier",
    "redirect_uri",
    "refresh_token",
  ]);
  if (!parameters.ok) return parameters;
  const { grant_type, code, code_verifier, redirect_uri, refresh_token } = parameters.value;
  if (!grant_type) return missing("grant_type");
  if (!GRANT_TYPES.includes(grant_type)) {
    return refuse("unsupported_grant_type", `grant_type must be ${GRANT_TYPES.join(" or ")}.`);
  }
  const resource = checkResource(request.form, parts.resource);
  if (!resource.ok) return resource;

  if (grant_type === "refresh_token") {
    if (!refresh_token) return missing("refresh_token");
    const client = await identifyClient(request, parts, refresh_token);
    return client.ok ? parts.grants.refresh(refresh_token, client.value.id) : client;
  }
  if (!code) return missing("code");
  if (!code_verifier) return missing("code_verifier");
  if (!/^[\w.~-]{43,128}$/.test(code_verifier)) {
    return refuse("invalid_grant", "code_verifier must be 43 to 128 unreserved characters.");
  }
  const client = await identifyClient(request, parts);
  if (!client.ok) return client;
  const { id: clientId, renewal } = client.value;
  if (!clientId) return missing("client_id");
  const redemption = { code, clientId, verifier: code_verifier, redirectUri: redirect_uri };
  return parts.grants.redeem(redemption, renewal);
}

/** Succeeds for a token that is unknown or another client's, and so tells nothing about it. */
export async function answerRevocation(
  request: ClientRequest,
  parts: Parts,
): Promise<Outcome<void>> {
  const parameters = readParameters(request.form, ["token"]);
  if (!parameters.ok) return parameters;
  const { token } = parameters.value;
  if (!token) return missing("token");
  const client = await identifyClient(request, parts, token);
  return client.ok ? ok(await parts.grants.revoke(token, client.value.id)) : client;
}

/** A public client need not name itself, since its token does. With neither, the id is empty. */
async function identifyClient(
  { form, basic }: ClientRequest,
  { clients, grants }: Parts,
  token = "",
): Promise<Outcome<{ id: string; renewal: Change[] }>> {
  const parameters = readParameters(form, ["client_id", "client_secret"]);
  if (!parameters.ok) return parameters;
  const { client_id, client_secret } = parameters.value;
  if (basic && client_id && basic.username !== client_id) {
    return refuse("invalid_client", "client_id differs from the Authorization header's.");
  }
  const id = basic?.username ?? client_id ?? (await grants.grantOf(token))?.clientId;
  if (!id) return ok({ id: "", renewal: [] });
  const client = await clients.authenticate(id, basic?.password || client_secret);
  return client.ok ? ok({ id, ...client.value }) : client;
}

function missing(name: string): Outcome<never> {
  return refuse("invalid_request", `${name} is required.`);
}
