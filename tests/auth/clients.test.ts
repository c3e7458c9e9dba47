import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isRegisteredRedirect } from "../../auth/redirect-uri.ts";
import { DAY } from "../../lib/clock.ts";
import { startSignIn } from "./sign-in-server.ts";

const HOSTED = "https://claude.ai/api/mcp/auth_callback";
const PUBLIC_CLIENT = { redirect_uris: [HOSTED], token_endpoint_auth_method: "none" };

Deno.test("every known client signs in, on any loopback port, with no document fetched", async () => {
  await using server = await startSignIn();
  const clients = [
    ["claude.ai/oauth/mcp-oauth-client-metadata", HOSTED],
    ["claude.ai/oauth/claude-code-client-metadata", "http://localhost:61001/callback"],
    ["chatgpt.com/oauth/client.json", "https://chatgpt.com/connector_platform_oauth_redirect"],
    ["chatgpt.com/oauth/Ab_3/client.json", "https://chatgpt.com/connector/oauth/Ab_3"],
    ["chatgpt.com/oauth/codex/client.json", "http://127.0.0.1:61002/callback"],
    ["chatgpt.com/oauth/codex/x-9/client.json", "http://127.0.0.1:61003/callback/x-9"],
    ["vscode.dev/oauth/client-metadata.json", "http://127.0.0.1:61004/"],
    ["vscode.dev/oauth/client-metadata.json", "https://vscode.dev/redirect"],
    ["insiders.vscode.dev/oauth/client-metadata.json", "https://insiders.vscode.dev/redirect"],
    ["cursor.com/oauth/mcp-client.json", "https://www.cursor.com/agents/mcp/oauth/callback"],
  ];
  for (const [id, redirect_uri] of clients) {
    const tokens = await server.signIn({ client_id: `https://${id}`, redirect_uri });
    assert.equal((await server.call(tokens.access_token)).status, 200, id);
  }
  const anotherConnector = await server.open({
    client_id: "https://chatgpt.com/oauth/Ab_3/client.json",
    redirect_uri: "https://chatgpt.com/connector/oauth/other",
  });
  assert.equal(anotherConnector.status, 400);
  assert.deepEqual(server.fetchedDocuments, []);
});

Deno.test("a redirect must match exactly, but for a loopback port", () => {
  const registered = ["http://localhost/cb", "http://[::1]:80/", "https://app.example/cb"];
  for (const uri of ["http://localhost:5/cb", "http://[::1]:9", "https://app.example/cb"]) {
    assert.ok(isRegisteredRedirect(uri, registered), uri);
  }
  const different = [
    "http://127.0.0.1/cb",
    "http://localhost:5/cb/",
    "http://localhost:5/cb?x",
    "http://localhost:5/cb#x",
    "http://localhost:5/x/../cb",
    "http://localhost:99999/cb",
    "http://localhost:5@other.example/cb",
    "http://localhost.other.example/cb",
    "https://app.example:8443/cb",
  ];
  for (const uri of different) assert.ok(!isRegisteredRedirect(uri, registered), uri);

  const pieces = fc.constantFrom(":", "5", "@", "/", "\\", ".", "?", "#", "cb", "x.example", "\t");
  fc.assert(fc.property(fc.array(pieces, { maxLength: 6 }), (middle) => {
    const uri = `http://localhost${middle.join("")}/cb`;
    return !isRegisteredRedirect(uri, registered) ||
      /^http:\/\/localhost(:\d+)?\/cb$/.test(new URL(uri).href);
  }));
});

Deno.test("a set of redirects is accepted whole, and each is judged when used", async () => {
  await using server = await startSignIn();
  const usable = ["cursor://anysphere.cursor-mcp/oauth/callback", "http://localhost:8787/callback"];
  const unusable = [
    "javascript:alert(1)",
    "http://app.example/",
    "https://u@app.example/",
    "x://y",
  ];
  const redirect_uris = [...usable, ...unusable];
  const client = await server.register({ ...PUBLIC_CLIENT, redirect_uris });
  const { client_id } = client;
  assert.deepEqual([client.status, client.client_secret], [201, undefined]);
  assert.deepEqual(client.redirect_uris, redirect_uris);
  for (const redirect_uri of usable) await server.signIn({ client_id, redirect_uri });
  for (const redirect_uri of unusable) {
    assert.equal((await server.open({ client_id, redirect_uri })).status, 400, redirect_uri);
  }
});

Deno.test("grant types and fields that we do not know are ignored", async () => {
  await using server = await startSignIn();
  const client = await server.register({
    ...PUBLIC_CLIENT,
    grant_types: [
      "authorization_code",
      "refresh_token",
      "urn:ietf:params:oauth:grant-type:device_code",
    ],
    application_type: "native",
    client_name: null,
    client_id: "chosen-by-the-client",
  });
  assert.deepEqual(client.grant_types, ["authorization_code", "refresh_token"]);
  assert.notEqual(client.client_id, "chosen-by-the-client");
});

Deno.test("a client with a secret must send it, in the body or as Basic", async () => {
  await using server = await startSignIn();
  for (const token_endpoint_auth_method of ["client_secret_post", undefined]) {
    const { client_id, client_secret } = await server.register({
      redirect_uris: [HOSTED],
      token_endpoint_auth_method,
    });
    const basic = (secret: string) => ({
      authorization: `Basic ${btoa(`${client_id.replaceAll("-", "%2D")}:${secret}`)}`,
    });
    const code = await server.getCode({ client_id, redirect_uri: HOSTED });
    assert.equal((await server.post("/token", code)).error, "invalid_client");
    const wrong = await server.post("/token", code, basic("wrong"));
    assert.equal(wrong.status, 401);
    assert.match(wrong.headers.get("www-authenticate"), /^Basic/);

    const { refresh_token } = await server.post("/token", { ...code, client_secret });
    const form = { grant_type: "refresh_token", refresh_token };
    assert.equal((await server.post("/token", form)).error, "invalid_client");
    assert.equal((await server.post("/revoke", { token: refresh_token })).error, "invalid_client");
    assert.equal((await server.post("/token", form, basic(client_secret))).status, 200);
  }
});

Deno.test("a registration that is unusable or too large is refused, and not stored", async () => {
  await using server = await startSignIn();
  const cases: [unknown, string][] = [
    [undefined, "invalid_client_metadata"],
    [[], "invalid_client_metadata"],
    [{}, "invalid_redirect_uri"],
    [{ redirect_uris: [] }, "invalid_redirect_uri"],
    [{ redirect_uris: ["http://app.example/"] }, "invalid_redirect_uri"],
    [{ redirect_uris: Array(21).fill(HOSTED) }, "invalid_redirect_uri"],
    [{ ...PUBLIC_CLIENT, client_name: 7 }, "invalid_client_metadata"],
    [{ ...PUBLIC_CLIENT, grant_types: ["client_credentials"] }, "invalid_client_metadata"],
    [
      { ...PUBLIC_CLIENT, token_endpoint_auth_method: "private_key_jwt" },
      "invalid_client_metadata",
    ],
  ];
  for (const [metadata, expected] of cases) {
    const { status, error } = await server.register(metadata);
    assert.deepEqual([status, error], [400, expected], JSON.stringify(metadata));
  }
  assert.equal((await server.register({ ...PUBLIC_CLIENT, x: "x".repeat(17_000) })).status, 413);
  assert.deepEqual(await server.dump(), []);
});

Deno.test("an unused registration lasts a week; one in use, a year from each sign-in", async () => {
  await using server = await startSignIn();
  const register = async () => (
    { client_id: (await server.register(PUBLIC_CLIENT)).client_id, redirect_uri: HOSTED }
  );
  const [unused, used] = [await register(), await register()];
  await server.signIn(used);
  server.wait(7 * DAY);
  assert.match((await server.open(unused)).html, /registration has expired/);
  for (const days of [357, 364]) {
    server.wait(days * DAY);
    await server.signIn(used);
  }
  server.wait(365 * DAY);
  assert.equal((await server.open(used)).status, 400);
});

Deno.test("after DCR_SUNSET nobody registers, and those who did carry on", async () => {
  await using server = await startSignIn({ DCR_SUNSET: "2027-01-04" });
  const { client_id } = await server.register(PUBLIC_CLIENT);
  server.wait(DAY);
  const late = await server.register(PUBLIC_CLIENT);
  assert.equal(late.status, 403);
  assert.match(late.error_description, /metadata document/);
  const metadata = await fetch(`${server.origin}/.well-known/oauth-authorization-server`);
  assert.equal((await metadata.json()).registration_endpoint, undefined);
  assert.ok((await server.signIn({ client_id, redirect_uri: HOSTED })).access_token);
});
