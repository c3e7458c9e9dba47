import { ok } from "../domain/result.ts";
import { DAY, HOUR, MINUTE } from "../lib/clock.ts";
import { type Outcome, refuse } from "./errors.ts";
import { SCOPE } from "./parameters.ts";
import type { AuthorizationRequest, Grant, Stored } from "./records.ts";
import { deriveSecret, hashOf, matchesHash, randomSecret } from "./secrets.ts";
import type { Change, Store } from "./store.ts";
import { isListed, type User } from "./users.ts";

const CODE_SECONDS = 5 * MINUTE;
const ACCESS_SECONDS = HOUR;
const GRANT_SECONDS = 30 * DAY;

export interface GrantRules {
  /** The audience of every token. Another deployment may share the store. */
  resource: string;
  /** Absent, anyone may connect. */
  allowedUsers?: readonly string[];
  graceSeconds: number;
}

/** RFC 6749's reply. */
export interface Tokens {
  access_token: string;
  token_type: "Bearer";
  expires_in: number;
  refresh_token: string;
  scope: string;
}

interface Redemption {
  code: string;
  clientId: string;
  verifier: string;
  redirectUri?: string;
}

/** A grant's life: code, tokens, rotation, end. Nothing is spent until every check has passed. */
export class Grants {
  readonly #store: Store;
  readonly #rules: GrantRules;

  constructor(store: Store, rules: GrantRules) {
    this.#store = store;
    this.#rules = rules;
  }

  async issueCode(
    request: AuthorizationRequest,
    user: User,
    secret: string,
  ): Promise<Outcome<string>> {
    if (!this.#admits(user)) return refuse("access_denied", notAllowedMessage(user));
    const { clientId, redirectUri, codeChallenge, resource } = request;
    const code = codeFrom(secret);
    const expiresAt = this.#store.inSeconds(CODE_SECONDS);
    await this.#store.write([
      ["code", hashOf(code), {
        clientId,
        user,
        resource,
        scope: SCOPE,
        redirectUri,
        codeChallenge,
        expiresAt,
      }],
    ]);
    return ok(code);
  }

  /** Whether the client has traded the code of any of these secrets for tokens. */
  async hasRedeemed(secrets: string[]): Promise<boolean> {
    if (secrets.length === 0) return false;
    const addresses = secrets.map((secret) => ["code", hashOf(codeFrom(secret))] as const);
    return (await this.#store.read(...addresses)).some(({ value }) => value?.grantId);
  }

  /** `alongside` is written only if the code is. */
  async redeem(given: Redemption, alongside: readonly Change[]): Promise<Outcome<Tokens>> {
    const id = hashOf(given.code);
    const [entry] = await this.#store.read(["code", id]);
    const code = entry.value;
    if (!this.#isHeldBy(code, given.clientId)) return refuseUnknown("code");
    const { redirectUri, codeChallenge, grantId: earlierGrantId, ...permission } = code;
    if (!matchesHash(given.verifier, codeChallenge)) {
      return refuse("invalid_grant", "code_verifier does not match the code's challenge.");
    }
    if ((given.redirectUri ?? redirectUri) !== redirectUri) {
      return refuse("invalid_grant", "redirect_uri is not the one the code was sent to.");
    }
    if (earlierGrantId) return this.#endAfterReuse(earlierGrantId, "code");
    if (!this.#admits(code.user)) return refuse("invalid_grant", notAllowedMessage(code.user));

    const grantId = randomSecret(16);
    const grant = { ...permission, expiresAt: this.#store.inSeconds(GRANT_SECONDS) };
    const refreshToken = formatToken("refresh", grantId, randomSecret());
    const { tokens, access } = this.#withNewAccessToken(grantId, grant, refreshToken);
    const committed = await this.#store.write([
      ["code", id, { ...code, grantId }],
      ["grant", grantId, grant],
      ["refresh", hashOf(refreshToken), { spent: false, expiresAt: grant.expiresAt }],
      access,
      ...alongside,
    ], entry);
    return committed ? ok(tokens) : this.redeem(given, alongside);
  }

  async refresh(token: string, clientId: string): Promise<Outcome<Tokens>> {
    const { kind, grantId } = parseToken(token) ?? {};
    if (kind !== "refresh" || !grantId) return refuseUnknown("refresh token");
    const id = hashOf(token);
    const [{ value: grant }, entry, { value: rotation }] = await this.#store.read(
      ["grant", grantId],
      ["refresh", id],
      ["rotation", id],
    );
    if (!entry.value || !this.#isHeldBy(grant, clientId)) return refuseUnknown("refresh token");
    if (entry.value.spent && !rotation) return this.#endAfterReuse(grantId, "refresh token");
    if (!this.#admits(grant.user)) return refuse("invalid_grant", notAllowedMessage(grant.user));

    // Derived, so that every retry gets the same successor although the store never holds it.
    const salt = rotation?.salt ?? randomSecret();
    const successor = formatToken("refresh", grantId, deriveSecret(token, salt));
    const { tokens, access } = this.#withNewAccessToken(grantId, grant, successor);
    const rotate: Change[] = rotation ? [] : [
      ["refresh", id, { spent: true, expiresAt: grant.expiresAt }],
      ["rotation", id, { salt, expiresAt: this.#store.inSeconds(this.#rules.graceSeconds) }],
      ["refresh", hashOf(successor), { spent: false, expiresAt: grant.expiresAt }],
    ];
    const committed = await this.#store.write([...rotate, access], entry);
    return committed ? ok(tokens) : this.refresh(token, clientId);
  }

  /** The user behind an access token, for one read and no write. */
  async verify(token: string): Promise<Outcome<User>> {
    const grant = parseToken(token)?.kind === "access" ? await this.grantOf(token) : undefined;
    if (!grant) return refuse("invalid_token", "The access token is unknown, expired or revoked.");
    if (!this.#admits(grant.user)) return refuse("access_denied", notAllowedMessage(grant.user));
    return ok(grant.user);
  }

  /** The live grant that an unexpired token of either kind was issued under. */
  async grantOf(token: string): Promise<Grant | undefined> {
    const parsed = parseToken(token);
    if (!parsed) return undefined;
    const [{ value: grant }, issued] = await this.#store.read(
      ["grant", parsed.grantId],
      [parsed.kind, hashOf(token)],
    );
    return issued.value && grant?.resource === this.#rules.resource ? grant : undefined;
  }

  /** Looks at the grant's id alone, which an expired access token still carries. */
  async userNamedBy(token: string): Promise<User | undefined> {
    const parsed = parseToken(token);
    const [grant] = parsed ? await this.#store.read(["grant", parsed.grantId]) : [];
    return grant?.value?.user;
  }

  /** RFC 7009: a refresh token takes its grant with it; an access token goes alone. */
  async revoke(token: string, clientId: string): Promise<void> {
    const parsed = parseToken(token);
    if (!parsed || (await this.grantOf(token))?.clientId !== clientId) return;
    await this.#store.write([
      parsed.kind === "refresh" ? ["grant", parsed.grantId] : ["access", hashOf(token)],
    ]);
  }

  #admits(user: User): boolean {
    const { allowedUsers } = this.#rules;
    return !allowedUsers || isListed(user, allowedUsers);
  }

  #isHeldBy<G extends Grant>(grant: G | undefined, clientId: string): grant is G {
    return grant?.clientId === clientId && grant.resource === this.#rules.resource;
  }

  #withNewAccessToken(
    grantId: string,
    grant: Stored<"grant">,
    refreshToken: string,
  ): { tokens: Tokens; access: Change } {
    const token = formatToken("access", grantId, randomSecret());
    const seconds = Math.min(ACCESS_SECONDS, (grant.expiresAt - this.#store.now()) / 1000);
    return {
      access: ["access", hashOf(token), { expiresAt: this.#store.inSeconds(seconds) }],
      tokens: {
        access_token: token,
        token_type: "Bearer",
        expires_in: Math.ceil(seconds),
        refresh_token: refreshToken,
        scope: grant.scope,
      },
    };
  }

  /** Two parties hold the same secret, and there is no telling which is the thief. */
  async #endAfterReuse(grantId: string, what: string): Promise<Outcome<never>> {
    await this.#store.write([["grant", grantId]]);
    return refuse("invalid_grant", `The ${what} was already used. Sign in again.`);
  }
}

function codeFrom(secret: string): string {
  return `hw_ac_${secret}`;
}

function refuseUnknown(what: string): Outcome<never> {
  return refuse("invalid_grant", `The ${what} is unknown, expired or revoked. Sign in again.`);
}

function notAllowedMessage({ login }: User): string {
  return `The GitHub account ${login} is not allowed on this server. Ask its operator for access.`;
}

/**
 * Tokens are opaque: `hw_at_GRANT.SECRET` and `hw_rt_GRANT.SECRET`. Naming the grant lets one read
 * fetch it together with the token's record; the prefix lets secret scanners find leaks.
 */
type TokenKind = "access" | "refresh";

function formatToken(kind: TokenKind, grantId: string, secret: string): string {
  return `hw_${kind === "access" ? "at" : "rt"}_${grantId}.${secret}`;
}

function parseToken(token: string): { kind: TokenKind; grantId: string } | undefined {
  const match = token.match(/^hw_(at|rt)_([\w-]{22})\.[\w-]{43}$/);
  if (!match) return undefined;
  return { kind: match[1] === "at" ? "access" : "refresh", grantId: match[2] };
}
