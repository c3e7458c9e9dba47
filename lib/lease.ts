import pLimit from "p-limit";
import { type BoundedKv, unlessKvFails } from "./bounded-kv.ts";
import type { Clock } from "./clock.ts";

/** A claim lapses this long after its holder last extended it. */
export const LEASE_MS = 15_000;
const EXTEND_EVERY_MS = 5000;

interface Claim {
  holder: string;
  /** Checked on reading, since KV deletes expired keys late. */
  expiresAt: number;
}

/** `taken` is by another instance. `unknown` means that KV did not say. */
export type LeaseState = "held" | "taken" | "unknown";

/** One instance's claim on a job. It is extended while the instance lives, and lapses soon after. */
export class Lease {
  readonly #kv: BoundedKv;
  readonly #key: Deno.KvKey;
  readonly #clock: Clock;
  readonly #holder = crypto.randomUUID();
  #heldUntil = 0;
  #extender?: ReturnType<typeof setInterval>;
  /** Steps run in turn, so that an extension under way cannot undo a release. */
  readonly #inTurn = pLimit(1);

  constructor(kv: BoundedKv, key: Deno.KvKey, clock: Clock) {
    this.#kv = kv;
    this.#key = key;
    this.#clock = clock;
  }

  /** False from the moment that another instance could have it, even while KV is down. */
  get isHeld(): boolean {
    return this.#clock() < this.#heldUntil;
  }

  /** Claims the job, or extends the claim. Once held, it is extended until released or lost. */
  acquire(): Promise<LeaseState> {
    return this.#inTurn(() => this.#claim());
  }

  release(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#extender === undefined) return;
      this.#letGo();
      await unlessKvFails(this.#kv.call(async (kv) => {
        const entry = await kv.get<Claim>(this.#key);
        if (entry.value?.holder !== this.#holder) return;
        await kv.atomic().check(entry).delete(this.#key).commit();
      }));
    });
  }

  async #claim(): Promise<LeaseState> {
    const claim: Claim = { holder: this.#holder, expiresAt: this.#clock() + LEASE_MS };
    const isOurs = await unlessKvFails(this.#kv.call((kv) => this.#write(kv, claim)));
    if (isOurs === undefined) return "unknown";
    if (!isOurs) {
      this.#letGo();
      return "taken";
    }
    this.#heldUntil = claim.expiresAt;
    this.#extender ??= this.#startExtending();
    return "held";
  }

  async #write(kv: Deno.Kv, claim: Claim): Promise<boolean> {
    const entry = await kv.get<Claim>(this.#key);
    const { holder, expiresAt = 0 } = entry.value ?? {};
    if (holder !== this.#holder && expiresAt > this.#clock()) return false;
    const write = kv.atomic().check(entry).set(this.#key, claim, { expireIn: LEASE_MS });
    return (await write.commit()).ok;
  }

  #startExtending(): ReturnType<typeof setInterval> {
    const extend = async (): Promise<void> => {
      if (this.#extender !== undefined) await this.#claim();
    };
    const timer = setInterval(() => this.#inTurn(extend), EXTEND_EVERY_MS);
    Deno.unrefTimer(+timer);
    return timer;
  }

  #letGo(): void {
    clearInterval(this.#extender);
    this.#extender = undefined;
    this.#heldUntil = 0;
  }
}
