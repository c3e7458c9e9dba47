import { MINUTE } from "../lib/clock.ts";
import { ok } from "../domain/result.ts";
import { readChallenge, readRequester } from "./authorization-request.ts";
import type { Client, Clients } from "./clients.ts";
import { type Outcome, refuse } from "./errors.ts";
import type { GitHub } from "./github.ts";
import type { Grants } from "./grants.ts";
import type { AuthorizationRequest, Stored } from "./records.ts";
import { deriveSecret, hashOf, matchesHash, randomSecret } from "./secrets.ts";
import { catchStoreFailure, type Store } from "./store.ts";

/** The time allowed for consent, and again for GitHub. */
export const STEP_SECONDS = 10 * MINUTE;
/** How long an attempt outlives its end, for the second half of a double click. */
export const REPEAT_SECONDS = 30;
const MAX_RETURNS = 5;

const FINISHED = refuse("invalid_request", "This sign-in has expired or is already finished.");

/** The id travels in the form and as GitHub's `state`; the secret stays in the browser's cookie. */
export interface Attempt {
  id: string;
  browserSecret: string;
}

/** The end of an attempt: a code or a refusal, for the browser to carry back to the client. */
export interface ClientRedirect {
  next: "client";
  to: Pick<AuthorizationRequest, "redirectUri" | "state">;
  code: Outcome<string>;
}

export interface Consent {
  next: "consent";
  attempt: Attempt;
  client: Client;
  redirectUri: string;
}

/** Where the browser goes next. There is nothing left to do once the client has its tokens. */
export type NextStep = ClientRedirect | { next: "github"; url: string } | { next: "nothing" };

type AttemptRecord = Stored<"attempt">;

interface Parts {
  store: Store;
  clients: Clients;
  grants: Grants;
  github: GitHub;
  resource: string;
}

/**
 * Consent, then GitHub, then a code. Consent comes first and is never remembered, because GitHub
 * sends a returning user straight back, whichever client started the sign-in.
 *
 * A second click abandons the first one's trip at any point, even after its code was issued. So each
 * trip through GitHub gets a code of its own, until the client has redeemed one.
 */
export class BrowserFlow {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async begin(query: URLSearchParams): Promise<Outcome<Consent | ClientRedirect>> {
    const { store, clients, resource } = this.#parts;
    const requester = await readRequester(query, clients);
    if (!requester.ok) return requester;
    const { client, redirectUri } = requester.value;
    const state = query.get("state");
    const to = { redirectUri, ...state && { state } };
    const challenge = readChallenge(query, resource);
    if (!challenge.ok) return ok({ next: "client", to, code: challenge });

    const attempt = { id: randomSecret(), browserSecret: randomSecret() };
    await store.write([["attempt", hashOf(attempt.id), {
      request: { ...to, clientId: client.id, codeChallenge: challenge.value, resource },
      browserHash: hashOf(attempt.browserSecret),
      approved: false,
      expiresAt: store.inSeconds(STEP_SECONDS),
    }]]);
    return ok({ next: "consent", attempt, client, redirectUri });
  }

  async allow(attempt: Attempt): Promise<Outcome<NextStep>> {
    const { store, github } = this.#parts;
    const record = await this.#update(attempt, (found) => {
      if (found.denied) return FINISHED;
      if (found.approved) return ok(found);
      return ok({ ...found, approved: true, expiresAt: store.inSeconds(STEP_SECONDS) });
    });
    if (!record.ok) return record;
    if (await this.#isConnected(attempt, record.value)) return ok({ next: "nothing" });
    return ok({ next: "github", url: github.signInUrl(attempt.id, verifierOf(attempt)) });
  }

  async deny(attempt: Attempt): Promise<Outcome<ClientRedirect>> {
    const record = await this.#update(
      attempt,
      (found) =>
        found.returns ? FINISHED : ok({ ...this.#ending(found), approved: false, denied: true }),
    );
    if (!record.ok) return record;
    const code = refuse("access_denied", "The user denied the request.");
    return ok({ next: "client", to: record.value.request, code });
  }

  /** `callback` is the query that GitHub sent the browser back with. Each one works once. */
  async finish(attempt: Attempt, callback: URLSearchParams): Promise<Outcome<NextStep>> {
    const { github, grants } = this.#parts;
    const brought = hashOf(callback.get("code") ?? "");
    const record = await this.#update(attempt, (found) => {
      const { approved, returns = [] } = found;
      if (!approved) return refuse("invalid_request", "This sign-in was never allowed.");
      if (returns.includes(brought) || returns.length >= MAX_RETURNS) return FINISHED;
      return ok({ ...this.#ending(found), returns: [...returns, brought] });
    });
    if (!record.ok) return record;
    const { request, returns = [] } = record.value;
    const user = await github.identify(callback, verifierOf(attempt));
    if (returns.length > 1 && await this.#isConnected(attempt, record.value)) {
      return ok({ next: "nothing" });
    }
    const code = user.ok
      ? await catchStoreFailure(grants.issueCode(request, user.value, codeSecret(attempt, brought)))
      : user;
    return ok({ next: "client", to: request, code });
  }

  #isConnected(attempt: Attempt, { returns = [] }: AttemptRecord): Promise<boolean> {
    return this.#parts.grants.hasRedeemed(returns.map((brought) => codeSecret(attempt, brought)));
  }

  #ending(record: AttemptRecord): AttemptRecord {
    const expiresAt = Math.min(record.expiresAt, this.#parts.store.inSeconds(REPEAT_SECONDS));
    return { ...record, expiresAt };
  }

  /** Changes this browser's attempt, starting over if another request changed it meanwhile. */
  async #update(
    attempt: Attempt,
    change: (found: AttemptRecord) => Outcome<AttemptRecord>,
  ): Promise<Outcome<AttemptRecord>> {
    const { store, resource } = this.#parts;
    const id = hashOf(attempt.id);
    const [entry] = await store.read(["attempt", id]);
    if (entry.value?.request.resource !== resource) return FINISHED;
    if (!matchesHash(attempt.browserSecret, entry.value.browserHash)) {
      const description = "This sign-in began in another browser, or this one is blocking cookies.";
      return refuse("invalid_request", description);
    }
    const changed = change(entry.value);
    if (!changed.ok || changed.value === entry.value) return changed;
    const committed = await store.write([["attempt", id, changed.value]], entry);
    return committed ? changed : this.#update(attempt, change);
  }
}

/** Derived, so that a later request can find the code although the attempt does not name it. */
function codeSecret({ browserSecret }: Attempt, brought: string): string {
  return deriveSecret(browserSecret, `code ${brought}`);
}

function verifierOf({ browserSecret }: Attempt): string {
  return deriveSecret(browserSecret, "github-pkce");
}
