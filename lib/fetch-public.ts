import { withDeadline } from "./deadline.ts";
import { type FetchFrom, fetchFromAddresses } from "./fetch-from.ts";
import { publicAddresses, type ResolveHost, resolveWithSystem } from "./public-host.ts";

export class PrivateAddress extends Error {}

export interface PublicFetchParts {
  fetch: typeof fetch;
  resolveHost?: ResolveHost;
  fetchFrom?: FetchFrom;
}

/**
 * A `fetch` for addresses that strangers wrote, which reaches only the public internet and one trusted
 * origin. It connects to the addresses that it checked. The caller must follow redirects through it.
 */
export function publicFetch(
  trustedOrigin: string,
  { fetch, resolveHost = resolveWithSystem, fetchFrom = fetchFromAddresses }: PublicFetchParts,
): typeof fetch {
  return async (input, init = {}) => {
    const { href, origin, hostname } = new URL(input instanceof Request ? input.url : input);
    const manual: RequestInit = { ...init, redirect: "manual" };
    if (origin === trustedOrigin) return await fetch(href, manual);
    const addresses = await withDeadline(5000, () => publicAddresses(hostname, resolveHost));
    if (addresses.length === 0) throw new PrivateAddress();
    return await fetchFrom(addresses, href, manual);
  };
}
