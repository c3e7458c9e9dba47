import { BoundedKv, KvFailure } from "../lib/bounded-kv.ts";
import type { Clock } from "../lib/clock.ts";
import { type Outcome, refuse } from "./errors.ts";
import type { Kind, Stored } from "./records.ts";

type Address<K extends Kind = Kind> = readonly [kind: K, id: string];

/** A record as it was read. An expired one has no `value`. */
export interface Entry<K extends Kind> extends Deno.AtomicCheck {
  value: Stored<K> | undefined;
}

/** A record to write, or without a value, to delete. */
export type Change = { [K in Kind]: readonly [kind: K, id: string, value?: Stored<K>] }[Kind];

/** Typed, expiring records in Deno KV. Use it inside `catchStoreFailure`. */
export class Store {
  readonly #kv: BoundedKv;
  readonly #clock: Clock;

  constructor(kv: Deno.Kv, clock: Clock) {
    this.#kv = new BoundedKv(() => Promise.resolve(kv));
    this.#clock = clock;
  }

  /** The time that expiry is judged by. */
  now(): number {
    return this.#clock();
  }

  inSeconds(seconds: number): number {
    return this.now() + seconds * 1000;
  }

  /** One round trip and one snapshot. KV deletes expired keys late, so expiry is checked here. */
  async read<const A extends Address[]>(
    ...addresses: A
  ): Promise<{ [I in keyof A]: Entry<A[I][0]> }> {
    const keys = addresses.map(([kind, id]) => keyOf(kind, id));
    const entries = await this.#kv.call((kv) => kv.getMany<Stored<Kind>[]>(keys));
    const now = this.now();
    return entries.map(({ key, versionstamp, value }) => (
      { key, versionstamp, value: value && value.expiresAt > now ? value : undefined }
    )) as { [I in keyof A]: Entry<A[I][0]> };
  }

  /** Makes all the changes or, if `unchanged` has been written since it was read, none. */
  async write(changes: readonly Change[], unchanged?: Deno.AtomicCheck): Promise<boolean> {
    const { ok } = await this.#kv.call((kv) => {
      const operation = kv.atomic();
      if (unchanged) operation.check({ key: unchanged.key, versionstamp: unchanged.versionstamp });
      for (const [kind, id, value] of changes) {
        if (!value) operation.delete(keyOf(kind, id));
        else {
          const expireIn = Math.max(1, Math.ceil(value.expiresAt - this.now()));
          operation.set(keyOf(kind, id), value, { expireIn });
        }
      }
      return operation.commit();
    });
    return ok;
  }
}

/** A store that is down must never look like a bad token: clients would sign their users out. */
export async function catchStoreFailure<T>(work: Promise<Outcome<T>>): Promise<Outcome<T>> {
  try {
    return await work;
  } catch (thrown) {
    if (!(thrown instanceof KvFailure)) throw thrown;
    const description = "Sign-in storage is not answering. Try again in a moment.";
    return refuse("temporarily_unavailable", description, thrown.message);
  }
}

function keyOf(kind: Kind, id: string): Deno.KvKey {
  return ["v1", "auth", kind, id];
}
