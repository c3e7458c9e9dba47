import assert from "node:assert/strict";
import { isListed } from "../../auth/users.ts";
import { startSignIn } from "./sign-in-server.ts";

Deno.test("GitHub is asked for no scope, and learns nothing of the client's request", async () => {
  await using server = await startSignIn();
  const tokens = await server.signIn({ scope: "repo openid offline_access" });
  assert.equal(tokens.scope, "transit:read");
  assert.deepEqual((await server.call(tokens.access_token)).user, { id: 501, login: "ada" });
  const [{ searchParams }] = server.github.requests;
  assert.equal(searchParams.get("scope"), null);
  assert.equal(searchParams.get("code_challenge_method"), "S256");
  assert.notEqual(searchParams.get("state"), "client-state");
});

Deno.test("each way that GitHub can fail reaches the client as an error that says so", async () => {
  await using server = await startSignIn();
  const { github } = server;
  async function expectRefusal(error: string, description: RegExp) {
    const back = Object.fromEntries((await server.approve()).searchParams);
    assert.deepEqual([back.error, back.code, back.iss], [error, undefined, server.origin]);
    assert.match(back.error_description, description);
  }

  github.callback = { error: "access_denied" };
  await expectRefusal("access_denied", /cancelled at GitHub/);
  github.callback = { error: "application_suspended" };
  await expectRefusal("server_error", /application_suspended/);
  github.callback = { code: "stale" };
  await expectRefusal("server_error", /bad_verification_code/);
  github.callback = { iss: "https://other.example" };
  await expectRefusal("server_error", /other than GitHub/);

  github.callback = {};
  const faults: [string, () => Response][] = [
    ["/login/oauth/access_token", () => new Response("Unicorn", { status: 502 })],
    ["/login/oauth/access_token", () => Response.json({})],
    ["/api/user", () => Response.json({ message: "API rate limit" }, { status: 403 })],
    ["/api/user", () => Response.json({ login: "no-id" })],
    ["/api/user", () => new Response("<html>")],
  ];
  for (const [broken, reply] of faults) {
    github.fault = (path) => path === broken ? reply() : undefined;
    await expectRefusal("temporarily_unavailable", /GitHub could not say/);
  }
});

Deno.test("GitHub may return to a path of the operator's choosing", async () => {
  await using server = await startSignIn();
  server.restart({ OAUTH_REDIRECT_URI: `${server.origin}/github/return` });
  assert.ok((await server.signIn()).access_token);
  assert.match(server.github.requests[0].searchParams.get("redirect_uri")!, /github\/return$/);
});

Deno.test("a user who is not on ALLOWED_USERS is told so, and gets no code", async () => {
  await using server = await startSignIn({ ALLOWED_USERS: "grace" });
  const back = Object.fromEntries((await server.approve()).searchParams);
  assert.deepEqual([back.error, back.code], ["access_denied", undefined]);
  assert.match(back.error_description, /ada is not allowed/);
});

Deno.test("taking a name off ALLOWED_USERS stops its codes, calls and refreshes at once", async () => {
  await using server = await startSignIn({ ALLOWED_USERS: "ADA" });
  const [tokens, code] = [await server.signIn(), await server.getCode()];
  server.restart({ ALLOWED_USERS: "grace" });
  assert.equal((await server.call(tokens.access_token)).status, 403);
  assert.equal((await server.refresh(tokens.refresh_token)).error, "invalid_grant");
  assert.equal((await server.post("/token", code)).error, "invalid_grant");
  server.restart({ ALLOWED_USERS: "501" });
  assert.equal((await server.call(tokens.access_token)).status, 200);
});

Deno.test("lists match logins in any case, and digits only as ids", () => {
  assert.ok(isListed({ id: 7, login: "Ada" }, ["ada"]));
  assert.ok(isListed({ id: 7, login: "renamed" }, ["7"]));
  assert.ok(!isListed({ id: 8, login: "7" }, ["7"]));
  assert.ok(!isListed({ id: 7, login: "ada" }, []));
});
