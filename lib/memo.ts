import { getOrInsert } from "./collections.ts";

/** Computes once for each object, and forgets the result along with the object. */
export function perValue<A extends object, R>(compute: (a: A) => R): (a: A) => R {
  const results = new WeakMap<A, R>();
  return (a) => getOrInsert(results, a, () => compute(a));
}

/** Computes on the first call, and never again. */
export function once<R>(compute: () => R): () => R {
  let kept: { result: R } | undefined;
  return () => {
    kept ??= { result: compute() };
    return kept.result;
  };
}

export function perPair<A extends object, B extends object, R>(
  compute: (a: A, b: B) => R,
): (a: A, b: B) => R {
  const forFirst = perValue((a: A) => perValue((b: B) => compute(a, b)));
  return (a, b) => forFirst(a)(b);
}

/** Keeps one result for as long as it is asked for with the same inputs. */
export class Latest<R> {
  #kept?: { inputs: unknown[]; result: R };

  of(inputs: unknown[], compute: () => R): R {
    if (!this.#kept?.inputs.every((input, index) => input === inputs[index])) {
      this.#kept = { inputs, result: compute() };
    }
    return this.#kept!.result;
  }
}
