import knownClients from "../data/known-clients.json" with { type: "json" };
import { ok } from "../domain/result.ts";
import { DAY } from "../lib/clock.ts";
import { isDocumentUrl, loadClientDocument, type Network } from "./client-documents.ts";
import { readClientMetadata } from "./client-metadata.ts";
import { type Outcome, refuse } from "./errors.ts";
import { SCOPE } from "./parameters.ts";
import type { ClientProfile, Stored } from "./records.ts";
import { hashOf, matchesHash, randomSecret } from "./secrets.ts";
import type { Change, Store } from "./store.ts";

export const AUTH_METHODS = ["none", "client_secret_post", "client_secret_basic"];
export const GRANT_TYPES = ["authorization_code", "refresh_token"];

const UNUSED_SECONDS = 7 * DAY;
const USED_SECONDS = 365 * DAY;

export interface Client extends ClientProfile {
  id: string;
  /** The host that vouches for the name and addresses. A registered client has none. */
  publisher?: string;
}

/** RFC 7591's reply. */
export interface Registration {
  client_id: string;
  client_id_issued_at: number;
  client_secret?: string;
  client_secret_expires_at?: number;
  client_name: string;
  redirect_uris: string[];
  token_endpoint_auth_method: string;
  grant_types: string[];
  response_types: string[];
  scope: string;
}

/** Who may ask for access: bundled clients, those with a metadata document, and registered ones. */
export class Clients {
  readonly #store: Store;
  readonly #network: Network;

  constructor(store: Store, network: Network) {
    this.#store = store;
    this.#network = network;
  }

  async find(id: string): Promise<Outcome<Client>> {
    const publisher = isDocumentUrl(id) ? new URL(id).host : undefined;
    const profile = publisher ? await this.#published(id) : await this.#registered(id);
    if (!profile.ok) return profile;
    return ok({
      id,
      name: profile.value.name,
      redirectUris: profile.value.redirectUris,
      publisher,
    });
  }

  async register(json: unknown): Promise<Outcome<Registration>> {
    const metadata = readClientMetadata(json);
    if (!metadata.ok) return metadata;
    const { profile, authMethods } = metadata.value;
    const method = authMethods.length === 0
      ? "client_secret_basic"
      : authMethods.find((offered) => AUTH_METHODS.includes(offered));
    if (!method) {
      const description = `token_endpoint_auth_method must be one of ${AUTH_METHODS.join(", ")}.`;
      return refuse("invalid_client_metadata", description);
    }
    const id = crypto.randomUUID();
    const secret = method === "none" ? undefined : `hw_cs_${randomSecret()}`;
    await this.#store.write([["client", id, {
      ...profile,
      ...secret && { secretHash: hashOf(secret) },
      expiresAt: this.#store.inSeconds(UNUSED_SECONDS),
    }]]);
    return ok({
      client_id: id,
      client_id_issued_at: Math.floor(this.#store.now() / 1000),
      ...secret && { client_secret: secret, client_secret_expires_at: 0 },
      client_name: profile.name,
      redirect_uris: profile.redirectUris,
      token_endpoint_auth_method: method,
      grant_types: GRANT_TYPES,
      response_types: ["code"],
      scope: SCOPE,
    });
  }

  /**
   * Checks the secret, if the client was given one. It fetches no document, so a client's host
   * being down cannot end a connection. `renewal` keeps a registration for another year.
   */
  async authenticate(id: string, secret = ""): Promise<Outcome<{ renewal: Change[] }>> {
    if (isDocumentUrl(id)) return ok({ renewal: [] });
    const client = await this.#registered(id);
    if (!client.ok) return client;
    const { secretHash } = client.value;
    if (secretHash && !matchesHash(secret, secretHash)) {
      return refuse("invalid_client", "The client secret is missing or wrong.");
    }
    const expiresAt = this.#store.inSeconds(USED_SECONDS);
    return ok({ renewal: [["client", id, { ...client.value, expiresAt }]] });
  }

  async #published(url: string): Promise<Outcome<ClientProfile>> {
    const known = knownClient(url);
    return known ? ok(known) : await loadClientDocument(url, this.#store, this.#network);
  }

  async #registered(id: string): Promise<Outcome<Stored<"client">>> {
    const [entry] = /^[\da-f-]{36}$/.test(id) ? await this.#store.read(["client", id]) : [];
    return entry?.value ? ok(entry.value) : refuse(
      "invalid_client",
      "This app is not registered here, or its registration has expired. " +
        "Remove Headway from the app and add it again.",
    );
  }
}

/**
 * The big clients' documents are bundled, because their hosts refuse some data centres. The first
 * entry that fits wins; `{id}` stands for a path segment that differs from server to server.
 */
function knownClient(clientId: string): ClientProfile | undefined {
  const id = clientId.match(/\/([\w-]{1,128})\/[^/]+$/)?.[1] ?? "";
  const fill = (template: string): string => template.replace("{id}", id);
  const known = knownClients.find((client) => fill(client.clientId) === clientId);
  return known && { name: known.name, redirectUris: known.redirectUris.map(fill) };
}
