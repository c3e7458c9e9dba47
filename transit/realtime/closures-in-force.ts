import { LRUCache } from "lru-cache";
import type { TimeSpan } from "../../domain/time-span.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import { getOrInsert, unique } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import type { Line } from "../timetable/network.ts";
import {
  closesWholeTrips,
  type Closure,
  crossesStretch,
  isChosen,
  isSuspension,
  signatureOf,
} from "./closure.ts";
import { holdsDuring, type Notice, spanOf } from "./notices.ts";
import type { StopPattern, TripInstance } from "./trip-instances.ts";

/** Questions this close together share what is worked out for them. */
const STEP_SECONDS = 5 * MINUTE;

export interface InForce {
  closure: Closure;
  notice: Notice;
  spans: TimeSpan[];
}

/** By position: the notice that closes each call, and the one that closes the way to it. */
interface Damage {
  skipped: (Notice | undefined)[];
  cutBefore: (Notice | undefined)[];
}

const recent = perValue((_: readonly Notice[]) =>
  new LRUCache<string, ClosuresInForce>({ max: 20 })
);

/** The closures that hold at some time in a span. */
export function closuresDuring(
  notices: readonly Notice[],
  span: TimeSpan,
  now: number,
): ClosuresInForce {
  const stepAfter = (time: number): number => Math.ceil(time / STEP_SECONDS) * STEP_SECONDS;
  const wide = { from: stepAfter(span.from) - STEP_SECONDS, to: stepAfter(span.to) };
  const key = `${wide.from} ${wide.to} ${stepAfter(now)}`;
  return getOrInsert(
    recent(notices),
    key,
    () => new ClosuresInForce(notices, wide, stepAfter(now)),
  );
}

export class ClosuresInForce {
  readonly #noticesByLine = new Map<Line, Notice[]>();
  readonly #spans = new Map<Notice, TimeSpan[]>();
  readonly #stopPatterns = new WeakMap<StopPattern, Map<string, StopPattern>>();
  readonly #pieces = new WeakMap<TripInstance, TripInstance[]>();
  #signature?: string;

  /** The notices on a line that seem to close something, where it cannot be told what. */
  readonly unclearOn = perValue((line: Line): Notice[] =>
    (this.#noticesByLine.get(line) ?? []).filter((notice) => notice.meaning().isUnclear)
  );

  readonly onLine = perValue((line: Line): InForce[] => {
    // A vehicle whose line is not known still passes a station that is closed to every line.
    const isListed = line.network.lines.includes(line);
    return (isListed ? this.#noticesByLine.get(line) ?? [] : [...this.#spans.keys()]).flatMap((
      notice,
    ) =>
      notice.meaning().closures.filter((closure) =>
        isListed ? closure.lines.includes(line) : isForEveryLine(closure)
      )
        .map((closure) => ({
          closure: isListed ? closure : { ...closure, lines: [line] },
          notice,
          spans: this.#spans.get(notice)!,
        }))
    );
  });

  constructor(notices: readonly Notice[], span: TimeSpan, now: number) {
    for (const notice of notices) {
      const spans = notice.periods.filter((period) => holdsDuring(notice, period, span, now))
        .map((period) => spanOf(notice, period, now));
      if (spans.length === 0) continue;
      this.#spans.set(notice, spans);
      for (const line of notice.lines) {
        getOrInsert(this.#noticesByLine, line, () => []).push(notice);
      }
    }
  }

  /** Empty when nothing is closed, and equal for any two sets that close the same things. */
  get signature(): string {
    this.#signature ??= [...this.#spans].flatMap(([notice, spans]) =>
      notice.meaning().closures.map((closure) => signatureOf(closure) + JSON.stringify(spans))
    ).join();
    return this.#signature;
  }

  suspensionOf(line: Line, time: number): Notice | undefined {
    return this.onLine(line).find((one) => isSuspension(one.closure) && holdsAt(one, line, time))
      ?.notice;
  }

  /** The notices that keep a rider from getting on at one position and off at another. */
  blocking(trip: TripInstance, from: number, to: number): Notice[] {
    const damage = this.#damageTo(trip);
    if (!damage) return [];
    const { skipped, cutBefore } = damage;
    return unique([skipped[from], ...cutBefore.slice(from + 1, to + 1), skipped[to]])
      .filter((notice) => notice !== undefined);
  }

  /** What is left of a trip: its stops less those skipped, in one piece for each open stretch. */
  openPieces(trip: TripInstance): TripInstance[] {
    if (this.onLine(trip.stopPattern.line).length === 0) return [trip];
    return getOrInsert(this.#pieces, trip, () => this.#cut(trip));
  }

  #cut(trip: TripInstance): TripInstance[] {
    const damage = this.#damageTo(trip);
    if (!damage) return [trip];
    const { skipped, cutBefore } = damage;
    const starts = cutBefore.flatMap((cut, position) => cut || position === 0 ? [position] : []);
    return starts.flatMap((first, index) => {
      let end = starts[index + 1] ?? skipped.length;
      while (end > first && skipped[end - 1]) end--;
      if (end - first < 2) return [];
      const barred = skipped.slice(first, end).flatMap((notice, position) =>
        notice ? [position] : []
      );
      return [{
        ...trip,
        stopPattern: this.#pieceOf(trip.stopPattern, first, end, barred),
        timing: trip.timing.slice(2 * first, 2 * end),
        offset: first,
        isCutShort: end < skipped.length,
      }];
    });
  }

  #damageTo(trip: TripInstance): Damage | undefined {
    const { stopPattern: { line, platforms }, start, timing } = trip;
    const onLine = this.onLine(line);
    if (onLine.length === 0) return undefined;
    // When a line is suspended, the vehicles that are still seen moving finish their trips.
    const applying = onLine.filter(({ closure }) =>
      isChosen(closure, trip) && !(trip.live?.tracked && isSuspension(closure))
    );
    if (applying.length === 0) return undefined;
    const closing = (test: (closure: Closure) => boolean, slots: number[]): Notice | undefined =>
      applying.find((one) =>
        test(one.closure) && slots.some((slot) => holdsAt(one, line, start + timing[slot]))
      )?.notice;
    const skipped = platforms.map((platform, at) =>
      closing((closure) => closure.platforms?.has(platform) ?? false, [2 * at, 2 * at + 1])
    );
    const cutBefore = platforms.map(({ station }, at) =>
      at === 0 ? undefined : closing(
        (closure) =>
          closesWholeTrips(closure) || crossesStretch(closure, platforms[at - 1].station, station),
        [2 * at - 1, 2 * at],
      )
    );
    return skipped.some(Boolean) || cutBefore.some(Boolean) ? { skipped, cutBefore } : undefined;
  }

  /** Trips that are cut alike share a stop pattern, so that the router can keep them together. */
  #pieceOf(whole: StopPattern, first: number, end: number, barred: number[]): StopPattern {
    const within = (positions: number[]): number[] =>
      unique([...positions.map((position) => position - first), ...barred]);
    const pieces = getOrInsert(this.#stopPatterns, whole, () => new Map());
    return getOrInsert(pieces, `${first} ${end} ${barred}`, () => ({
      line: whole.line,
      direction: whole.direction,
      hasSteps: whole.hasSteps,
      platforms: whole.platforms.slice(first, end),
      noPickup: within(whole.noPickup),
      noDropOff: within(whole.noDropOff),
    }));
  }
}

function isForEveryLine({ platforms, lines }: Closure): boolean {
  return platforms !== undefined &&
    [...platforms].every(({ station }) =>
      station.calls.every(({ pattern }) => lines.includes(pattern.line))
    );
}

export function holdsAt({ closure: { hours }, spans }: InForce, line: Line, time: number): boolean {
  if (!spans.some(({ from, to }) => time >= from && time <= to)) return false;
  if (!hours) return true;
  const clock = line.network.zone.wallTime(time) % DAY;
  return hours.some(({ from, to }) => clock >= from && clock < to);
}
