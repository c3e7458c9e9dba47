import { Hono } from "hono";
import { cors } from "hono/cors";
import { AUTH_METHODS, GRANT_TYPES } from "../../auth/clients.ts";
import { SCOPE } from "../../auth/parameters.ts";
import type { SignInContext } from "./context.ts";

export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";

/** RFC 9728 and RFC 8414. Addresses come from the settings, never from the request. */
export function discoveryRoutes({ server, issuer, resource }: SignInContext): Hono {
  const routes = new Hono();
  function publish(path: string, document: () => object): void {
    routes.use(path, cors({ allowMethods: ["GET"] }));
    routes.get(path, (c) => c.json(document(), 200, { "Cache-Control": "public, max-age=300" }));
  }

  for (const path of [RESOURCE_METADATA_PATH, "/.well-known/oauth-protected-resource"]) {
    publish(path, () => ({
      resource,
      resource_name: "Headway",
      resource_documentation: `${issuer}/`,
      authorization_servers: [issuer],
      scopes_supported: [SCOPE],
      bearer_methods_supported: ["header"],
    }));
  }
  publish("/.well-known/oauth-authorization-server", () => ({
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    revocation_endpoint: `${issuer}/revoke`,
    ...server.isRegistrationOpen() && { registration_endpoint: `${issuer}/register` },
    scopes_supported: [SCOPE, "offline_access"],
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  }));
  return routes;
}
