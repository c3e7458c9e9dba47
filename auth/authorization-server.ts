import { type Clock, DAY } from "../lib/clock.ts";
import { ok } from "../domain/result.ts";
import {
  type Attempt,
  BrowserFlow,
  type ClientRedirect,
  type Consent,
  type NextStep,
} from "./browser-flow.ts";
import type { Network } from "./client-documents.ts";
import { Clients, type Registration } from "./clients.ts";
import { type Outcome, refuse } from "./errors.ts";
import { GitHub, type GitHubApp } from "./github.ts";
import { type GrantRules, Grants, type Tokens } from "./grants.ts";
import { catchStoreFailure, Store } from "./store.ts";
import { answerRevocation, answerTokenRequest, type ClientRequest } from "./token-requests.ts";
import type { User } from "./users.ts";

export interface AuthorizationOptions extends GrantRules, Network {
  fetch: typeof fetch;
  kv: Deno.Kv;
  clock: Clock;
  githubApp: GitHubApp;
  /** The last day, in UTC, on which clients may register. */
  registrationSunset: string;
}

/** All that the HTTP layer can ask of sign-in. A store that fails is a refusal, never a throw. */
export interface AuthorizationServer {
  begin(query: URLSearchParams): Promise<Outcome<Consent | ClientRedirect>>;
  allow(attempt: Attempt): Promise<Outcome<NextStep>>;
  deny(attempt: Attempt): Promise<Outcome<ClientRedirect>>;
  finish(attempt: Attempt, callback: URLSearchParams): Promise<Outcome<NextStep>>;
  token(request: ClientRequest): Promise<Outcome<Tokens>>;
  revoke(request: ClientRequest): Promise<Outcome<void>>;
  register(metadata: unknown): Promise<Outcome<Registration>>;
  isRegistrationOpen(): boolean;
  verify(accessToken: string): Promise<Outcome<User>>;
  /** Whose live grant a token names. This proves nothing: it is for sharing out rate limits. */
  userNamedBy(token: string): Promise<Outcome<User | undefined>>;
}

export function createAuthorizationServer(options: AuthorizationOptions): AuthorizationServer {
  const { kv, clock, resource, registrationSunset } = options;
  const store = new Store(kv, clock);
  const clients = new Clients(store, options);
  const grants = new Grants(store, options);
  const github = new GitHub(options.githubApp, options.fetch);
  const parts = { store, clients, grants, github, resource };
  const flow = new BrowserFlow(parts);

  const isRegistrationOpen = (): boolean => clock() < Date.parse(registrationSunset) + DAY * 1000;
  const closed = refuse(
    "access_denied",
    `Registration closed after ${registrationSunset}. Use a client ID metadata document.`,
  );
  return {
    begin: (query) => catchStoreFailure(flow.begin(query)),
    allow: (attempt) => catchStoreFailure(flow.allow(attempt)),
    deny: (attempt) => catchStoreFailure(flow.deny(attempt)),
    finish: (attempt, callback) => catchStoreFailure(flow.finish(attempt, callback)),
    token: (request) => catchStoreFailure(answerTokenRequest(request, parts)),
    revoke: (request) => catchStoreFailure(answerRevocation(request, parts)),
    register: async (metadata) =>
      isRegistrationOpen() ? await catchStoreFailure(clients.register(metadata)) : closed,
    isRegistrationOpen,
    verify: (token) => catchStoreFailure(grants.verify(token)),
    userNamedBy: (token) => catchStoreFailure(grants.userNamedBy(token).then(ok)),
  };
}
