import { restingAfter } from "../../../lib/turns.ts";
import type { Dialect } from "../dialect.ts";
import { type PackedNetwork, unpackNetwork } from "../format.ts";
import { Network } from "../network.ts";

/** Rejects when the bytes are not a whole network. */
export async function openNetwork(packed: PackedNetwork, dialect: Dialect): Promise<Network> {
  const compiled = await restingAfter(() => unpackNetwork(packed));
  return await restingAfter(() => new Network(compiled, dialect));
}
