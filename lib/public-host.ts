import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";

export type ResolveHost = (hostname: string) => Promise<string[]>;

export async function resolveWithSystem(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

/** The addresses of a URL's host, or none unless all are on the public internet (RFC 6890). */
export async function publicAddresses(hostname: string, resolve: ResolveHost): Promise<string[]> {
  const literal = hostname.replace(/^\[|\]$/g, "");
  const addresses = ipaddr.isValid(literal) ? [literal] : await resolve(hostname);
  return addresses.every(isPublicAddress) ? addresses : [];
}

function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  const isAllocated = address instanceof ipaddr.IPv4 || address.match(ipaddr.parseCIDR("2000::/3"));
  return isAllocated && address.range() === "unicast";
}
