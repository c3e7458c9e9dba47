import knownClients from "../data/known-clients.json" with { type: "json" };
import type { ClientProfile } from "./records.ts";

/**
 * The big clients' documents are bundled, because their hosts refuse some data centres. The first
 * entry that fits wins; `{id}` stands for a path segment that differs from server to server.
 */
export function knownClient(clientId: string): ClientProfile | undefined {
  const id = clientId.match(/\/([\w-]{1,128})\/[^/]+$/)?.[1] ?? "";
  const fill = (template: string): string => template.replace("{id}", id);
  const known = knownClients.find((client) => fill(client.clientId) === clientId);
  return known && { name: known.name, redirectUris: known.redirectUris.map(fill) };
}
