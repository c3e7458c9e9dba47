import assert from "node:assert/strict";
import { startSignIn } from "./sign-in-server.ts";

const read = async (url: string) => await (await fetch(url)).json();

Deno.test("the 401 leads to one resource, with a path, and to its issuer", async () => {
  await using server = await startSignIn();
  const { origin } = server;
  const metadataUrl = `${origin}/.well-known/oauth-protected-resource/mcp`;
  const { status, headers } = await server.call();
  assert.equal(status, 401);
  assert.equal(
    headers.get("www-authenticate"),
    `Bearer resource_metadata="${metadataUrl}", scope="transit:read"`,
  );

  const about = await read(metadataUrl);
  assert.equal(about.resource, `${origin}/mcp`);
  assert.deepEqual(about.authorization_servers, [origin]);
  assert.deepEqual(about.scopes_supported, ["transit:read"]);
  assert.deepEqual(await read(`${origin}/.well-known/oauth-protected-resource`), about);

  const methods = ["none", "client_secret_post", "client_secret_basic"];
  assert.deepEqual(await read(`${origin}/.well-known/oauth-authorization-server`), {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    revocation_endpoint: `${origin}/revoke`,
    registration_endpoint: `${origin}/register`,
    scopes_supported: ["transit:read", "offline_access"],
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: ["authorization_code", "refresh_token"],
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: methods,
    revocation_endpoint_auth_methods_supported: methods,
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  });
});

Deno.test("the issuer is the configured origin, whatever address was asked", async () => {
  await using server = await startSignIn({ MCP_PUBLIC_ORIGIN: "https://Transit.example/" });
  const { issuer } = await read(`${server.origin}/.well-known/oauth-authorization-server`);
  assert.equal(issuer, "https://transit.example");
});

Deno.test("clients in a browser may call discovery and the token endpoints, but not consent", async () => {
  await using server = await startSignIn();
  async function allowedOrigin(path: string) {
    const response = await fetch(server.origin + path, {
      method: "OPTIONS",
      headers: { origin: "https://inspector.example", "access-control-request-method": "POST" },
    });
    await response.body?.cancel();
    return response.headers.get("access-control-allow-origin");
  }
  const open = ["/.well-known/oauth-authorization-server", "/token", "/register", "/revoke"];
  for (const path of open) assert.equal(await allowedOrigin(path), "*", path);
  for (const path of ["/authorize", "/callback", "/mcp"]) {
    assert.equal(await allowedOrigin(path), null, path);
  }
});

Deno.test("other well-known paths are 404, and GET /token is 405", async () => {
  await using server = await startSignIn();
  const expected = {
    "/.well-known/openid-configuration": 404,
    "/.well-known/oauth-protected-resource/sse": 404,
    "/token": 405,
  };
  for (const [path, status] of Object.entries(expected)) {
    const response = await fetch(server.origin + path);
    await response.body?.cancel();
    assert.equal(response.status, status, path);
  }
});
