import { getOrInsert } from "../lib/collections.ts";
import { isPlaced, type Point } from "../lib/geography.ts";
import { perValue } from "../lib/memo.ts";
import type { TripPattern } from "./schedule.ts";

const METERS_A_DEGREE = 111_195;
/** How far from a trip's shape a fix may be. Without a shape, roads bend away from the line between stops. */
const ASTRAY_METERS = { shaped: 90, straight: 320 };
/** Two passes of one place are at least this far apart along the way. */
const SEPARATE_PASS_METERS = 60;

/** Where a point falls beside a course. */
export interface Foot {
  along: number;
  astray: number;
}

/** The way that a trip takes, in metres from its start. */
export class Course {
  readonly tolerance: number;
  /** How far along each stop is. */
  readonly stops: number[];
  readonly #x: number[] = [];
  readonly #y: number[] = [];
  readonly #along: number[] = [];
  readonly #origin: Point;
  readonly #east: number;
  /** The segments that come near each square of a grid, in order. */
  readonly #cells = new Map<number, number[]>();

  static readonly of = perValue((pattern: TripPattern): Course => new Course(pattern));

  private constructor({ shape = [], stops }: TripPattern) {
    const isShaped = shape.length >= 4;
    const points = isShaped ? shape : stops.filter(isPlaced).flatMap(({ lat, lon }) => [lat, lon]);
    this.tolerance = ASTRAY_METERS[isShaped ? "shaped" : "straight"];
    this.#origin = { lat: points[0], lon: points[1] };
    this.#east = METERS_A_DEGREE * Math.cos(points[0] * Math.PI / 180);
    for (let at = 0; at < points.length; at += 2) {
      this.#extendTo({ lat: points[at], lon: points[at + 1] });
    }
    this.stops = this.#placeStops(stops);
  }

  /** One for each time that the course passes near a point. */
  feetOf(point: Point): Foot[] {
    const [x, y] = this.#plane(point);
    return this.#feet(x, y, this.#cells.get(this.#cellOf(x, y)) ?? [], this.tolerance);
  }

  #feet(x: number, y: number, segments: Iterable<number>, tolerance: number): Foot[] {
    const feet: Foot[] = [];
    for (const segment of segments) {
      const foot = this.#footOn(segment, x, y);
      if (foot.astray > tolerance) continue;
      const last = feet.at(-1);
      // Neighbouring segments see the same pass, the further one at its very end.
      const isSamePass = last &&
        foot.along - last.along < SEPARATE_PASS_METERS + Math.abs(foot.astray - last.astray) * 1.5;
      if (!isSamePass) feet.push(foot);
      else if (foot.astray < last.astray) feet[feet.length - 1] = foot;
    }
    return feet;
  }

  #footOn(segment: number, x: number, y: number): Foot {
    const [fromX, fromY] = [this.#x[segment], this.#y[segment]];
    const [dx, dy] = [this.#x[segment + 1] - fromX, this.#y[segment + 1] - fromY];
    const length = this.#along[segment + 1] - this.#along[segment];
    const share = Math.min(Math.max(((x - fromX) * dx + (y - fromY) * dy) / length ** 2, 0), 1);
    const [offX, offY] = [fromX + share * dx - x, fromY + share * dy - y];
    return {
      along: this.#along[segment] + share * length,
      astray: Math.sqrt(offX * offX + offY * offY),
    };
  }

  #plane({ lat, lon }: Point): [number, number] {
    return [(lon - this.#origin.lon) * this.#east, (lat - this.#origin.lat) * METERS_A_DEGREE];
  }

  #cellOf(x: number, y: number): number {
    const size = 2 * this.tolerance;
    return Math.floor(x / size) * 1_000_003 + Math.floor(y / size);
  }

  #extendTo(point: Point): void {
    const [x, y] = this.#plane(point);
    const segment = this.#x.length - 1;
    const [fromX, fromY] = [this.#x[segment] ?? x, this.#y[segment] ?? y];
    const length = Math.hypot(x - fromX, y - fromY);
    if (segment >= 0 && length < 0.5) return;
    this.#x.push(x);
    this.#y.push(y);
    this.#along.push((this.#along[segment] ?? 0) + length);
    const steps = Math.ceil(length / this.tolerance);
    const around = [-2, 0, 2].map((cells) => cells * this.tolerance);
    for (let step = 0; step <= steps && segment >= 0; step++) {
      for (const east of around) {
        for (const north of around) {
          const cell = this.#cellOf(
            fromX + (x - fromX) * step / steps + east,
            fromY + (y - fromY) * step / steps + north,
          );
          const segments = getOrInsert(this.#cells, cell, () => []);
          if (segments.at(-1) !== segment) segments.push(segment);
        }
      }
    }
  }

  /** The nearest places that keep the stops in order. NaN for a stop that is nowhere near. */
  #placeStops(stops: readonly Point[]): number[] {
    interface Way extends Foot {
      stop: number;
      cost: number;
      before?: Way;
    }
    let ways: Way[] = [{ stop: -1, along: 0, astray: 0, cost: 0 }];
    for (const [stop, point] of stops.entries()) {
      const feet = isPlaced(point) ? this.feetOf(point) : [];
      const longer = feet.flatMap((foot): Way[] => {
        const [before] = ways.filter(({ along }) => along <= foot.along + 1).sort((a, b) =>
          a.cost - b.cost
        );
        return before ? [{ ...foot, stop, cost: before.cost + foot.astray, before }] : [];
      });
      // Leaving a stop out costs more than any place for it.
      const without = ways.map((way) => ({ ...way, cost: way.cost + 2 * this.tolerance }));
      ways = [...longer, ...without].sort((a, b) => a.cost - b.cost).slice(0, 12);
    }
    const placed = stops.map(() => NaN);
    // Of two places that fit the last stop alike, a loop's is at its end.
    let way: Way | undefined =
      ways.sort((a, b) => Math.round(a.cost - b.cost) || b.along - a.along)[0];
    for (; way?.before; way = way.before) placed[way.stop] = way.along;
    return placed;
  }
}
