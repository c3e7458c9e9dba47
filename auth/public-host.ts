import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";

export type ResolveHost = (hostname: string) => Promise<string[]>;

/** The system's resolver, which is the one `fetch` uses. */
export async function resolveWithSystem(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

/** Whether every address of a URL's host is on the public internet (RFC 6890). */
export async function isPublicHost(hostname: string, resolve: ResolveHost): Promise<boolean> {
  const literal = hostname.replace(/^\[|\]$/g, "");
  const addresses = ipaddr.isValid(literal) ? [literal] : await resolve(hostname);
  return addresses.length > 0 && addresses.every(isPublicAddress);
}

function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  const isAllocated = address instanceof ipaddr.IPv4 || address.match(ipaddr.parseCIDR("2000::/3"));
  return isAllocated && address.range() === "unicast";
}
