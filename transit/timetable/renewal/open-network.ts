import pLimit from "p-limit";
import { restingAfter } from "../../../lib/turns.ts";
import type { Dialect } from "../dialect.ts";
import { Network } from "../network.ts";
import { type PackedNetwork, unpackNetwork } from "../timetable-file.ts";

/** Each takes much memory while it opens. */
const oneAtATime = pLimit(1);

/** Rejects when the bytes are not a whole network. */
export function openNetwork(packed: PackedNetwork, dialect: Dialect): Promise<Network> {
  return oneAtATime(async () => {
    const compiled = await restingAfter(() => unpackNetwork(packed));
    return await restingAfter(() => new Network(compiled, dialect));
  });
}
