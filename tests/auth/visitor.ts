import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";

export type Fields = Record<string, string | undefined>;

export const CLAUDE_CODE = "https://claude.ai/oauth/claude-code-client-metadata";
export const LOOPBACK_CALLBACK = "http://localhost:49152/callback";

export function encode(fields: Fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given as string[][]);
}

/** A browser without a screen: it keeps cookies, and takes one step at a time. */
export class Visitor {
  cookies = new Map<string, string>();

  constructor(readonly origin: string) {}

  async visit(url: string, form?: Fields, headers: Record<string, string> = {}) {
    const response = await fetch(new URL(url, this.origin), {
      redirect: "manual",
      headers: { cookie: [...this.cookies.values()].join("; "), ...headers },
      ...form && { method: "POST", body: encode(form) },
    });
    for (const cookie of response.headers.getSetCookie()) {
      const name = cookie.split("=")[0];
      if (cookie.includes("Max-Age=0")) this.cookies.delete(name);
      else this.cookies.set(name, cookie.split(";")[0]);
    }
    const html = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      html,
      location: response.headers.get("location") ?? "",
      attempt: html.match(/name="attempt" value="([^"]+)"/)?.[1],
    };
  }

  /** Opens consent, allows it and passes GitHub; gives the callback's address, not yet visited. */
  async reachCallback(url: string) {
    const { attempt, html, location } = await this.visit(url);
    assert.ok(attempt, `expected the consent page, got ${location || html}`);
    const allowed = await this.visit("/authorize", { attempt, decision: "allow" });
    return (await this.visit(allowed.location)).location;
  }

  /** The whole trip; gives the client's address that it ends on. */
  async approve(url: string) {
    return new URL((await this.visit(await this.reachCallback(url))).location);
  }
}

/** An OAuth client written by hand, Claude Code unless `fields` say otherwise. */
export function oauthClient(origin: string) {
  async function send(path: string, init: RequestInit) {
    const response = await fetch(origin + path, { method: "POST", ...init });
    return { status: response.status, headers: response.headers, ...await response.json() };
  }
  const post = (path: string, fields: Fields | URLSearchParams, headers = {}) =>
    send(path, { body: fields instanceof URLSearchParams ? fields : encode(fields), headers });

  function request(fields: Fields = {}) {
    const code_verifier = randomBytes(32).toString("base64url");
    const query = {
      response_type: "code",
      client_id: CLAUDE_CODE,
      redirect_uri: LOOPBACK_CALLBACK,
      code_challenge: createHash("sha256").update(code_verifier).digest("base64url"),
      code_challenge_method: "S256",
      state: "client-state",
      ...fields,
    };
    const { client_id, redirect_uri } = query;
    return {
      url: `${origin}/authorize?${encode(query)}`,
      exchange: { grant_type: "authorization_code", client_id, redirect_uri, code_verifier },
    };
  }

  /** The form that redeems a new code. */
  async function getCode(fields?: Fields) {
    const { url, exchange } = request(fields);
    const back = await new Visitor(origin).approve(url);
    const code = back.searchParams.get("code");
    assert.ok(code, back.search);
    return { ...exchange, code };
  }

  return {
    origin,
    post,
    request,
    getCode,
    open: (fields?: Fields) => new Visitor(origin).visit(request(fields).url),
    approve: (fields?: Fields) => new Visitor(origin).approve(request(fields).url),
    async signIn(fields?: Fields) {
      const tokens = await post("/token", await getCode(fields));
      assert.equal(tokens.status, 200, tokens.error_description);
      return tokens;
    },
    refresh: (refresh_token: string, fields?: Fields) =>
      post("/token", {
        grant_type: "refresh_token",
        client_id: CLAUDE_CODE,
        refresh_token,
        ...fields,
      }),
    register: (metadata: unknown) =>
      send("/register", {
        body: JSON.stringify(metadata),
        headers: { "content-type": "application/json" },
      }),
    /** Lists the tools, as a 2026-07-28 client. */
    call: (token?: string, headers: Record<string, string> = {}, path = "/mcp") =>
      send(path, {
        headers: {
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
          "mcp-protocol-version": "2026-07-28",
          "mcp-method": "tools/list",
          ...token && { authorization: `Bearer ${token}` },
          ...headers,
        },
        body: JSON.stringify({
          jsonrpc: "2.0",
          id: 1,
          method: "tools/list",
          params: {
            _meta: {
              "io.modelcontextprotocol/protocolVersion": "2026-07-28",
              "io.modelcontextprotocol/clientCapabilities": {},
            },
          },
        }),
      }),
  };
}
