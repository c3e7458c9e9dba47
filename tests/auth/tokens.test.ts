import assert from "node:assert/strict";
import { DAY } from "../../lib/clock.ts";
import { startSignIn } from "./sign-in-server.ts";
import { CLAUDE_CODE, encode, type Fields } from "./visitor.ts";

const CODEX = "https://chatgpt.com/oauth/codex/client.json";
const race = <T>(send: () => Promise<T>) => Promise.all(Array.from({ length: 20 }, send));

Deno.test("a refused exchange says why, and leaves the code unspent", async () => {
  await using server = await startSignIn();
  const code = await server.getCode();
  const cases: [Fields, string][] = [
    [{ code: "guess" }, "invalid_grant"],
    [{ code_verifier: "v".repeat(43) }, "invalid_grant"],
    [{ code_verifier: "short" }, "invalid_grant"],
    [{ redirect_uri: "http://localhost:1/callback" }, "invalid_grant"],
    [{ client_id: CODEX }, "invalid_grant"],
    [{ client_id: "nobody" }, "invalid_client"],
    [{ resource: "https://other.example/mcp" }, "invalid_target"],
    [{ grant_type: "client_credentials" }, "unsupported_grant_type"],
    ...["grant_type", "code", "code_verifier", "client_id"]
      .map((name): [Fields, string] => [{ [name]: undefined }, "invalid_request"]),
  ];
  for (const [fields, error] of cases) {
    assert.equal((await server.post("/token", { ...code, ...fields })).error, error);
  }
  const twice = new URLSearchParams(`${encode(code)}&code=another`);
  assert.equal((await server.post("/token", twice)).error, "invalid_request");
  assert.equal((await server.post("/token", { ...code, x: "x".repeat(17_000) })).status, 413);

  const tokens = await server.post("/token", { ...code, redirect_uri: undefined });
  assert.deepEqual([tokens.token_type, tokens.expires_in], ["Bearer", 3600]);
  assert.equal(tokens.headers.get("cache-control"), "no-store");
});

Deno.test("of twenty exchanges of one code, one wins", async () => {
  await using server = await startSignIn();
  const code = await server.getCode();
  const replies = await race(() => server.post("/token", code));
  assert.equal(replies.filter(({ status }) => status === 200).length, 1);
  assert.equal(replies.filter(({ error }) => error === "invalid_grant").length, 19);
});

Deno.test("replaying a code ends its grant, but only with the right verifier", async () => {
  await using server = await startSignIn();
  const code = await server.getCode();
  const { access_token } = await server.post("/token", code);
  await server.post("/token", { ...code, code_verifier: "v".repeat(43) });
  assert.equal((await server.call(access_token)).status, 200);
  assert.equal((await server.post("/token", code)).error, "invalid_grant");
  assert.equal((await server.call(access_token)).status, 401);
});

Deno.test("codes last 5 minutes, access tokens 60, and a grant 30 days however it is refreshed", async () => {
  await using server = await startSignIn();
  const [code, first] = [await server.getCode(), await server.signIn()];
  server.wait(300);
  assert.equal((await server.post("/token", code)).error, "invalid_grant");
  server.wait(3299);
  assert.equal((await server.call(first.access_token)).status, 200);
  server.wait(1);
  assert.equal((await server.call(first.access_token)).status, 401);

  server.wait(30 * DAY - 3600 - 90);
  const last = await server.refresh(first.refresh_token);
  assert.equal(last.expires_in, 90);
  server.wait(90);
  assert.equal((await server.call(last.access_token)).status, 401);
  assert.equal((await server.refresh(last.refresh_token)).error, "invalid_grant");
});

Deno.test("throughout the grace period, every refresh gets the same successor", async () => {
  await using server = await startSignIn();
  const first = await server.signIn();
  const replies = await race(() => server.refresh(first.refresh_token));
  const successor = replies[0].refresh_token;
  assert.notEqual(successor, first.refresh_token);
  const third = await server.refresh(successor);
  server.wait(299);
  replies.push(await server.refresh(first.refresh_token));

  assert.deepEqual(new Set(replies.map((reply) => reply.refresh_token)), new Set([successor]));
  for (const { access_token } of [first, third, ...replies]) {
    assert.equal((await server.call(access_token)).status, 200);
  }
  assert.equal((await server.refresh(successor)).refresh_token, third.refresh_token);
});

Deno.test("reuse after the grace period ends that grant, and not the user's other devices", async () => {
  await using server = await startSignIn();
  const [first, otherDevice] = [await server.signIn(), await server.signIn()];
  const second = await server.refresh(first.refresh_token);
  const third = await server.refresh(second.refresh_token);
  server.wait(200);
  await server.refresh(first.refresh_token); // A retry does not lengthen the period.
  server.wait(100);
  assert.equal((await server.refresh(first.refresh_token)).error, "invalid_grant");
  assert.equal((await server.refresh(third.refresh_token)).error, "invalid_grant");
  assert.equal((await server.call(third.access_token)).status, 401);
  assert.equal((await server.call(otherDevice.access_token)).status, 200);
  assert.equal((await server.refresh(otherDevice.refresh_token)).status, 200);
});

Deno.test("a refused or forged refresh spends nothing and ends nothing", async () => {
  await using server = await startSignIn({ REFRESH_GRACE_SECONDS: "0" });
  const { access_token, refresh_token } = await server.signIn();
  const refusals = [
    await server.refresh(refresh_token, { client_id: CODEX }),
    await server.refresh(access_token),
    await server.refresh(access_token.replace("hw_at_", "hw_rt_")),
    await server.refresh("guess", { client_id: undefined }),
  ];
  for (const { error } of refusals) assert.equal(error, "invalid_grant");
  const elsewhere = await server.refresh(refresh_token, { resource: "https://other.example/mcp" });
  assert.equal(elsewhere.error, "invalid_target");
  assert.equal((await server.refresh(refresh_token)).status, 200);
  assert.equal((await server.refresh(refresh_token)).error, "invalid_grant");
});

Deno.test("a refresh inherits the resource, scope and client that it leaves out", async () => {
  await using server = await startSignIn();
  const first = await server.signIn({ resource: `${server.origin}/mcp`, scope: "transit:read" });
  const second = await server.refresh(first.refresh_token, { client_id: undefined });
  assert.equal(second.scope, "transit:read");
  assert.equal((await server.call(second.access_token)).status, 200);
});

Deno.test("only our own access token, in the header, opens the endpoint", async () => {
  await using server = await startSignIn();
  const { access_token, refresh_token } = await server.signIn();
  const jwt = [{ alg: "none" }, { iss: server.origin, aud: `${server.origin}/mcp`, sub: "501" }]
    .map((part) => btoa(JSON.stringify(part))).join(".") + ".";
  const altered = access_token.slice(0, -43) + "A".repeat(43);
  for (const token of [jwt, altered, refresh_token, ...server.github.issuedTokens()]) {
    const { status, headers } = await server.call(token);
    assert.equal(status, 401);
    assert.match(headers.get("www-authenticate"), /resource_metadata=.*error="invalid_token"/);
  }
  assert.equal((await server.call(undefined, {}, `/mcp?access_token=${access_token}`)).status, 401);
  assert.equal((await server.call("", { authorization: `Basic ${access_token}` })).status, 401);
  assert.equal((await server.call("", { authorization: `bearer ${access_token}` })).status, 200);
});

Deno.test("a deployment that shares the store accepts none of another's tokens or codes", async () => {
  await using server = await startSignIn();
  const [tokens, code] = [await server.signIn(), await server.getCode()];
  server.restart({ MCP_PUBLIC_ORIGIN: "https://preview.example" });
  assert.equal((await server.call(tokens.access_token)).status, 401);
  assert.equal((await server.refresh(tokens.refresh_token)).error, "invalid_grant");
  assert.equal((await server.post("/token", code)).error, "invalid_grant");
});

Deno.test("revoking an access token ends it alone; revoking a refresh token ends the grant", async () => {
  await using server = await startSignIn();
  const revoke = async (token: string, client_id = CLAUDE_CODE) =>
    assert.equal((await server.post("/revoke", { token, client_id })).status, 200);
  const first = await server.signIn();
  await revoke("unknown");
  await revoke(first.refresh_token, CODEX);
  await revoke(first.access_token);
  assert.equal((await server.call(first.access_token)).status, 401);

  const second = await server.refresh(first.refresh_token);
  assert.equal((await server.call(second.access_token)).status, 200);
  await revoke(second.refresh_token);
  assert.equal((await server.call(second.access_token)).status, 401);
  assert.equal((await server.refresh(first.refresh_token)).error, "invalid_grant");
  assert.equal((await server.post("/revoke", {})).error, "invalid_request");
});

Deno.test("a request sent as JSON is told to send a form, and spends nothing", async () => {
  await using server = await startSignIn();
  const code = await server.getCode();
  const response = await fetch(`${server.origin}/token`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(code),
  });
  assert.equal(response.status, 400);
  assert.match((await response.json()).error_description, /x-www-form-urlencoded/);
  assert.equal((await server.post("/token", code)).status, 200);
});
