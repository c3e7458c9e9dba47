import { type BoundedKv, unlessKvFails } from "../../../lib/bounded-kv.ts";
import { concatBytes } from "../../../lib/collections.ts";
import type { PackedNetwork } from "../timetable-file.ts";
import { convertFormat1 } from "./format-1.ts";

/** Under Deno KV's limit of 65,536 bytes a value. */
const CHUNK_BYTES = 60_000;
/** KV's limit for one read, and within its limit for one write. */
const CHUNKS_A_CALL = 10;

/** One download of a timetable, compiled. */
export interface FeedVersion {
  packed: PackedNetwork;
  fetchedAt: number;
  /** The compiler's. */
  revision: number;
  /** For one that came early: when it takes over, in milliseconds by the transit clock. */
  startsAt?: number;
}

/** Written after its chunks, so that a reader never meets half a network. */
interface Header {
  /** Of the chunks, once they are joined and gunzipped. One stored without it is 1. */
  format?: number;
  generation: string;

  chunks: number;
  fetchedAt: number;
  revision?: number;
  startsAt?: number;
}

/** How renewal last went, on any instance. */
export interface Tries {
  endedAt: number;
  /** Since when the agency has published only timetables that look incomplete. */
  doubtedSince?: number;
}

/**
 * One agency's compiled networks in Deno KV, for a server that has nowhere to keep files: the one in force, and any
 * that is held back. It is a cache: when KV fails, the timetable lives on in memory.
 */
export class NetworkStore {
  readonly #kv: BoundedKv;
  readonly #prefix: Deno.KvKey;

  constructor(kv: BoundedKv, prefix: Deno.KvKey) {
    this.#kv = kv;
    this.#prefix = prefix;
  }

  /** The feed versions fetched later than `newerThan`, newest first. */
  async load(newerThan: number): Promise<FeedVersion[]> {
    const entries = await unlessKvFails(this.#headers()) ?? [];
    const versions: FeedVersion[] = [];
    for (const { value: header } of entries) {
      if (!header || header.fetchedAt <= newerThan) continue;
      const { fetchedAt, revision = 1, startsAt } = header;
      const zipped = await unlessKvFails(this.#readChunks(header));
      const packed = zipped && await unzipped(zipped, header).catch(() => undefined);
      if (packed) versions.push({ packed, fetchedAt, revision, startsAt });
    }
    return versions.sort((a, b) => b.fetchedAt - a.fetchedAt);
  }

  /** Beside a version that is held back, the one fetched at `inForceSince` is kept. */
  async save(version: FeedVersion, inForceSince: number): Promise<void> {
    await unlessKvFails(this.#save(version, inForceSince));
  }

  async tries(): Promise<Tries | undefined> {
    const keys = [this.#key("tried"), this.#key("doubted")] as const;
    const entries = await unlessKvFails(this.#kv.call((kv) => kv.getMany<[number, number]>(keys)));
    if (!entries) return undefined;
    const [tried, doubted] = entries;
    return { endedAt: tried.value ?? -Infinity, doubtedSince: doubted.value ?? undefined };
  }

  async noteTry({ endedAt, doubtedSince }: Tries): Promise<void> {
    await unlessKvFails(this.#kv.call((kv) => {
      const write = kv.atomic().set(this.#key("tried"), endedAt);
      if (doubtedSince === undefined) write.delete(this.#key("doubted"));
      else write.set(this.#key("doubted"), doubtedSince);
      return write.commit();
    }));
  }

  async #save(
    { packed: whole, startsAt, ...about }: FeedVersion,
    inForceSince: number,
  ): Promise<void> {
    const packed = await through(whole, new CompressionStream("gzip"));
    const [inForce, next] = await this.#headers();
    const earlierChunks = await this.#chunkKeys();
    const chunks = Math.ceil(packed.length / CHUNK_BYTES);
    const header: Header = { format: 2, generation: crypto.randomUUID(), chunks, ...about };
    await this.#writeChunks(header, packed);

    const stillInForce = next.value?.fetchedAt === inForceSince ? next.value : inForce.value;
    const kept = startsAt === undefined ? header : stillInForce;
    const swap = await this.#kv.call((kv) => {
      const write = kv.atomic().check(inForce, next);
      if (kept) write.set(inForce.key, kept);
      if (startsAt === undefined) write.delete(next.key);
      else write.set(next.key, { ...header, startsAt });
      return write.commit();
    });
    // The earlier chunks include those of an instance that was stopped while it saved.
    const unused = swap.ok
      ? earlierChunks.filter((key) => key.at(-2) !== kept?.generation)
      : this.#keysOf(header);
    for (const keys of inBatches(unused)) {
      await this.#kv.call((kv) =>
        keys.reduce((write, key) => write.delete(key), kv.atomic()).commit()
      );
    }
  }

  #headers(): Promise<[Deno.KvEntryMaybe<Header>, Deno.KvEntryMaybe<Header>]> {
    const keys = [this.#key("header"), this.#key("next")] as const;
    return this.#kv.call((kv) => kv.getMany<[Header, Header]>(keys));
  }

  async #readChunks(header: Header): Promise<PackedNetwork | undefined> {
    const chunks: Uint8Array[] = [];
    for (const keys of inBatches(this.#keysOf(header))) {
      const entries = await this.#kv.call((kv) => kv.getMany<Uint8Array[]>(keys));
      chunks.push(...entries.flatMap(({ value }) => value ? [value] : []));
    }
    return chunks.length === header.chunks ? concatBytes(chunks) : undefined;
  }

  async #writeChunks(header: Header, packed: PackedNetwork): Promise<void> {
    for (const batch of inBatches([...this.#keysOf(header).entries()])) {
      await this.#kv.call((kv) => {
        const write = kv.atomic();
        for (const [index, key] of batch) {
          write.set(key, packed.slice(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES));
        }
        return write.commit();
      });
    }
  }

  async #chunkKeys(): Promise<Deno.KvKey[]> {
    const keys: Deno.KvKey[] = [];
    const prefix = this.#key("chunk");
    while (true) {
      const last = keys.at(-1);
      const selector = last ? { prefix, start: [...last, 0] } : { prefix };
      const page = await this.#kv.call((kv) =>
        Array.fromAsync(kv.list(selector, { limit: CHUNKS_A_CALL }))
      );
      keys.push(...page.map(({ key }) => key));
      if (page.length < CHUNKS_A_CALL) return keys;
    }
  }

  #keysOf({ generation, chunks }: Header): Deno.KvKey[] {
    return Array.from({ length: chunks }, (_, index) => this.#key("chunk", generation, index));
  }

  #key(...parts: Deno.KvKey): Deno.KvKey {
    return [...this.#prefix, ...parts];
  }
}

async function unzipped(zipped: PackedNetwork, { format = 1 }: Header): Promise<PackedNetwork> {
  const bytes = await through(zipped, new DecompressionStream("gzip"));
  return format === 1 ? convertFormat1(new TextDecoder().decode(bytes)) : bytes;
}

function through(
  bytes: PackedNetwork,
  stream: CompressionStream | DecompressionStream,
): Promise<PackedNetwork> {
  return new Response(new Blob([bytes]).stream().pipeThrough(stream)).bytes();
}

function inBatches<T>(items: T[]): T[][] {
  return Array.from(
    { length: Math.ceil(items.length / CHUNKS_A_CALL) },
    (_, batch) => items.slice(batch * CHUNKS_A_CALL, (batch + 1) * CHUNKS_A_CALL),
  );
}
