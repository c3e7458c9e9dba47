import assert from "node:assert/strict";
import * as v2 from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startHeadway } from "../support/headway.ts";
import { startPretendGitHub } from "../support/pretend-github.ts";
import { CLAUDE_CODE, LOOPBACK_CALLBACK, Visitor } from "./visitor.ts";

const INFO = { name: "tests", version: "1" };

const SDKS = {
  "SDK 1": {
    Transport: StreamableHTTPClientTransport,
    Unauthorized: UnauthorizedError,
    newClient: () => new Client(INFO),
    finish: (transport, back) => transport.finishAuth(back.searchParams.get("code")),
  },
  "SDK 2": {
    Transport: v2.StreamableHTTPClientTransport,
    Unauthorized: v2.UnauthorizedError,
    newClient: () => new v2.Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    finish: (transport, back) => transport.finishAuth(back.searchParams),
  },
};

const IDENTITIES = {
  "a metadata document": { clientMetadataUrl: CLAUDE_CODE, method: "none" },
  "registering as a public client": { method: "none" },
  "registering for a secret": { method: "client_secret_post" },
};

/** Only storage and the browser: all the OAuth is the SDK's own. */
function authProviderFor(origin, { clientMetadataUrl, method }) {
  const kept = { returns: [] };
  const keep = (name) => (value) => void (kept[name] = value);
  return {
    kept,
    clientMetadataUrl,
    redirectUrl: LOOPBACK_CALLBACK,
    clientMetadata: { redirect_uris: [LOOPBACK_CALLBACK], token_endpoint_auth_method: method },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    invalidateCredentials: () => void (kept.tokens = undefined),
    async redirectToAuthorization(url) {
      kept.returns.push(await new Visitor(origin).approve(url.href));
    },
  };
}

for (const [sdkName, sdk] of Object.entries(SDKS)) {
  for (const [identityName, identity] of Object.entries(IDENTITIES)) {
    Deno.test(`${sdkName} signs in by ${identityName}, calls a tool and refreshes`, async () => {
      await using github = startPretendGitHub();
      await using headway = await startHeadway({ ...github.settings, DCR_SUNSET: "2999-01-01" });
      const authProvider = authProviderFor(headway.url, identity);
      const { kept } = authProvider;
      const newTransport = () => new sdk.Transport(new URL(`${headway.url}/mcp`), { authProvider });

      const refused = newTransport();
      await assert.rejects(sdk.newClient().connect(refused), sdk.Unauthorized);
      await sdk.finish(refused, kept.returns[0]);
      assert.equal(kept.client.client_id === CLAUDE_CODE, "clientMetadataUrl" in identity);
      assert.equal("client_secret" in kept.client, identity.method !== "none");

      const client = sdk.newClient();
      await client.connect(newTransport());
      const ask = () => client.callTool({ name: "route_otp_summary", arguments: { route: "12" } });
      assert.equal((await ask()).structuredContent.late_trips, 6);

      const first = kept.tokens;
      headway.skip(3600);
      for (const answer of await Promise.all([ask(), ask(), ask()])) {
        assert.equal(answer.structuredContent.late_trips, 6);
      }
      assert.notEqual(kept.tokens.refresh_token, first.refresh_token);
      assert.equal(kept.returns.length, 1, "the browser was needed only once");

      headway.skip(30 * 86_400);
      await assert.rejects(ask(), sdk.Unauthorized);
      assert.equal(kept.returns.length, 2, "an ended grant leads to a new sign-in");
      await client.close();
    });
  }
}
