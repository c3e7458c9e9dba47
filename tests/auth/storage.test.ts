import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { DAY } from "../../lib/clock.ts";
import { startSignIn } from "./sign-in-server.ts";
import { CLAUDE_CODE, LOOPBACK_CALLBACK, Visitor } from "./visitor.ts";

const hash = (text: string) => createHash("sha256").update(text).digest("base64url");

/** The real store, with `before` called ahead of each of its methods. */
const watched = (before: (method: string) => void) => (kv: Deno.Kv) =>
  new Proxy(kv, {
    get: (target, method) =>
      method === "then" ? undefined : (...args: unknown[]) => {
        before(String(method));
        return Reflect.get(target, method).apply(target, args);
      },
  });

Deno.test("these records, and no secret, are what a sign-in leaves in the store", async () => {
  const redirect_uri = "https://app.example/cb";
  const profile = { client_name: "App", redirect_uris: [redirect_uri] };
  const published = { client_id: "https://app.example/client.json", redirect_uri };
  const documents = () => Response.json({ ...profile, client_id: published.client_id });
  await using server = await startSignIn({}, { documents });
  const { client_id, client_secret } = await server.register(profile);
  const finished = server.request({ client_id, redirect_uri });
  const browser = new Visitor(server.origin);
  const callback = await browser.reachCallback(finished.url);
  const fromGitHub = new URL(callback).searchParams;
  const code = new URL((await browser.visit(callback)).location).searchParams.get("code")!;
  const exchange = { ...finished.exchange, code };
  const first = await server.post("/token", { ...exchange, client_secret });
  const second = await server.refresh(first.refresh_token, { client_id, client_secret });
  const visitor = new Visitor(server.origin);
  const pending = server.request(published);
  const { attempt } = await visitor.visit(pending.url);
  const browserSecret = [...visitor.cookies.values()][0].split("=")[1];

  const stored = new Map((await server.dump()).map(({ key, value }) => [key.join(" "), value]));
  const after = (seconds: number) => server.now() + seconds * 1000;
  const grantId = first.access_token.slice(6, 28);
  const resource = `${server.origin}/mcp`;
  const app = { name: "App", redirectUris: [redirect_uri] };
  const user = { id: 501, login: "ada" };
  const grant = { clientId: client_id, user, resource, scope: "transit:read" };
  const salt = String(stored.get(`v1 auth rotation ${hash(first.refresh_token)}`)?.salt);
  assert.deepEqual(Object.fromEntries(stored), {
    [`v1 auth client ${client_id}`]: {
      ...app,
      secretHash: hash(client_secret),
      expiresAt: after(365 * DAY),
    },
    [`v1 auth document ${hash(published.client_id)}`]: {
      ...app,
      freshUntil: after(3600),
      expiresAt: after(7 * DAY),
    },
    [`v1 auth attempt ${hash(attempt!)}`]: {
      request: {
        clientId: published.client_id,
        redirectUri: redirect_uri,
        codeChallenge: hash(pending.exchange.code_verifier),
        resource,
        state: "client-state",
      },
      browserHash: hash(browserSecret),
      approved: false,
      expiresAt: after(600),
    },
    [`v1 auth attempt ${hash(fromGitHub.get("state")!)}`]: {
      request: {
        clientId: client_id,
        redirectUri: redirect_uri,
        codeChallenge: hash(exchange.code_verifier),
        resource,
        state: "client-state",
      },
      browserHash: hash([...browser.cookies.values()][0].split("=")[1]),
      approved: true,
      returns: [hash(fromGitHub.get("code")!)],
      expiresAt: after(30),
    },
    [`v1 auth code ${hash(exchange.code)}`]: {
      ...grant,
      redirectUri: redirect_uri,
      codeChallenge: hash(exchange.code_verifier),
      grantId,
      expiresAt: after(300),
    },
    [`v1 auth grant ${grantId}`]: { ...grant, expiresAt: after(30 * DAY) },
    [`v1 auth access ${hash(first.access_token)}`]: { expiresAt: after(3600) },
    [`v1 auth access ${hash(second.access_token)}`]: { expiresAt: after(3600) },
    [`v1 auth refresh ${hash(first.refresh_token)}`]: { spent: true, expiresAt: after(30 * DAY) },
    [`v1 auth refresh ${hash(second.refresh_token)}`]: { spent: false, expiresAt: after(30 * DAY) },
    [`v1 auth rotation ${hash(first.refresh_token)}`]: { salt, expiresAt: after(300) },
  });
  // Two releases may be running during a retry, and must agree on the successor.
  const derived = createHmac("sha256", first.refresh_token).update(salt).digest("base64url");
  assert.equal(second.refresh_token, `hw_rt_${grantId}.${derived}`);
});

Deno.test("tokens and records written by the first release still work", async () => {
  await using server = await startSignIn();
  const grantId = "g".repeat(22);
  const [access, refresh] = ["at", "rt"].map((kind) => `hw_${kind}_${grantId}.${"s".repeat(43)}`);
  const clientId = "0b9f6d0e-6f0c-4c53-9d55-0c8e5a7f1a11";
  const user = { id: 9, login: "early" };
  const records: [string, string, object][] = [
    ["client", clientId, { name: "A", redirectUris: [LOOPBACK_CALLBACK], secretHash: hash("s") }],
    ["grant", grantId, { clientId, user, resource: `${server.origin}/mcp`, scope: "transit:read" }],
    ["access", hash(access), {}],
    ["refresh", hash(refresh), { spent: false }],
  ];
  for (const [kind, id, value] of records) {
    await server.kv.set(["v1", "auth", kind, id], { ...value, expiresAt: server.now() + 1000 });
  }
  assert.deepEqual((await server.call(access)).user, user);
  const refreshed = await server.refresh(refresh, { client_id: clientId, client_secret: "s" });
  assert.equal(refreshed.status, 200);
  assert.equal((await server.open({ client_id: clientId })).status, 200);
});

Deno.test("a signed-in call costs one read; one without a well-formed token costs none", async () => {
  const calls: string[] = [];
  await using server = await startSignIn({ RATE_LIMIT_PER_MINUTE: "300" }, {
    wrapKv: watched((method) => calls.push(method)),
  });
  const { access_token } = await server.signIn();
  calls.length = 0;
  for (const token of [access_token, undefined, "guess"]) await server.call(token);
  assert.deepEqual(calls, ["getMany"]);
});

Deno.test("a store that is down is a 503 everywhere, and signs nobody out", async () => {
  let broken: string[] = [];
  await using server = await startSignIn({ REFRESH_GRACE_SECONDS: "0" }, {
    wrapKv: watched((method) => {
      if (broken.includes(method)) throw new Error("connection refused");
    }),
  });
  const [tokens, code] = [await server.signIn(), await server.getCode()];
  for (broken of [["atomic"], ["atomic", "getMany"]]) {
    const replies = [
      await server.refresh(tokens.refresh_token),
      await server.post("/token", code),
      await server.post("/revoke", { token: tokens.refresh_token, client_id: CLAUDE_CODE }),
      await server.register({ redirect_uris: [LOOPBACK_CALLBACK] }),
      await server.open(),
    ];
    assert.deepEqual(replies.map(({ status }) => status), [503, 503, 503, 503, 503]);
  }
  const { status, error, headers } = await server.call(tokens.access_token);
  assert.deepEqual([status, error], [503, "temporarily_unavailable"]);
  assert.deepEqual([headers.get("retry-after"), headers.get("www-authenticate")], ["5", null]);

  broken = [];
  assert.equal((await server.refresh(tokens.refresh_token)).status, 200);
  assert.equal((await server.post("/token", code)).status, 200);
});

Deno.test("a file that another process has locked is tried again", async () => {
  let writes = 0;
  await using server = await startSignIn({}, {
    wrapKv: watched((method) => {
      if (method === "atomic" && ++writes % 3) throw new TypeError("database is locked");
    }),
  });
  assert.equal((await server.refresh((await server.signIn()).refresh_token)).status, 200);
});
