import { CodeChallengeMethod, OAuth2Client, OAuth2RequestError } from "arctic";
import { z } from "zod";
import { ok } from "../domain/result.ts";
import { withDeadline } from "../lib/deadline.ts";
import { messageOf } from "../lib/thrown.ts";
import { type Outcome, refuse } from "./errors.ts";
import type { User } from "./users.ts";

const DEADLINE_MS = 8000;

const userSchema = z.object({ id: z.int().positive(), login: z.string().regex(/^[\w.-]{1,100}$/) });
const refusalSchema = z.object({ error: z.string() });

export interface GitHubApp {
  clientId: string;
  clientSecret: string;
  redirectUri: string;
  url: string;
  apiUrl: string;
}

/** Asks GitHub who the user is, and nothing else: no scope is requested, and no token kept. */
export class GitHub {
  readonly #app: GitHubApp;
  readonly #fetch: typeof fetch;
  /** arctic's own GitHub class has no PKCE, and fixed addresses. */
  readonly #client: OAuth2Client;
  readonly #issuer: string;

  constructor(app: GitHubApp, fetcher: typeof fetch) {
    this.#app = app;
    this.#fetch = fetcher;
    this.#client = new OAuth2Client(app.clientId, app.clientSecret, app.redirectUri);
    this.#issuer = `${app.url}/login/oauth`;
  }

  signInUrl(state: string, verifier: string): string {
    const endpoint = `${this.#issuer}/authorize`;
    return this.#client
      .createAuthorizationURLWithPKCE(endpoint, state, CodeChallengeMethod.S256, verifier, []).href;
  }

  /** `callback` is the query that GitHub sent the browser back with. */
  async identify(callback: URLSearchParams, verifier: string): Promise<Outcome<User>> {
    if (callback.getAll("iss").some((issuer) => issuer !== this.#issuer)) {
      return refuse("server_error", "The sign-in came back from somewhere other than GitHub.");
    }
    const code = callback.get("code");
    const error = callback.get("error");
    if (error === "access_denied") return refuse(error, "The sign-in was cancelled at GitHub.");
    if (error || !code) return refusedByGitHub(error ?? "no_code");
    try {
      return await withDeadline(DEADLINE_MS, (signal) => this.#userFor(code, verifier, signal));
    } catch (thrown) {
      if (thrown instanceof OAuth2RequestError) return refusedByGitHub(thrown.code);
      const description = "GitHub could not say who you are. Try again in a moment.";
      return refuse("temporarily_unavailable", description, `GitHub: ${messageOf(thrown)}`);
    }
  }

  async #userFor(code: string, verifier: string, signal: AbortSignal): Promise<Outcome<User>> {
    const endpoint = `${this.#issuer}/access_token`;
    const tokens = await this.#client.validateAuthorizationCode(endpoint, code, verifier);
    // GitHub sends its refusals with status 200, which arctic takes for success.
    const refusal = refusalSchema.safeParse(tokens.data);
    if (refusal.success) return refusedByGitHub(refusal.data.error);

    const response = await this.#fetch(`${this.#app.apiUrl}/user`, {
      signal,
      redirect: "error",
      headers: {
        Accept: "application/vnd.github+json",
        Authorization: `Bearer ${tokens.accessToken()}`,
        "User-Agent": "Headway",
      },
    });
    const user = userSchema.safeParse(await response.json().catch(() => undefined));
    if (response.ok && user.success) return ok(user.data);
    throw new Error(`/user answered ${response.status} with no user`);
  }
}

function refusedByGitHub(error: string): Outcome<never> {
  const reason = /^[a-z_]{1,64}$/.test(error) ? error : "unknown";
  return refuse("server_error", `GitHub refused the sign-in (${reason}).`, `GitHub: ${reason}`);
}
