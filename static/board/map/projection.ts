import type { Point } from "../../../lib/geography.ts";

const METERS_PER_DEGREE = 111_195;
/** Keeps one station, or several at one spot, from filling the map. */
const LEAST_SPAN_METERS = 400;
/** Room for a name, clear of the scale bar. */
const MARGIN = 32;
const LONGEST_SCALE_BAR = 80;

export interface Pixel {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Projection {
  pixelOf(point: Point): Pixel;
  pixelsPerMeter: number;
}

/** Fits the points, with `reachMeters` around them, north up. A city is small enough to be flat. */
export function fit(points: Point[], { width, height }: Size, reachMeters = 0): Projection {
  const [lat, latSpan] = middleAndSpan(points.map((point) => point.lat));
  const [lon, lonSpan] = middleAndSpan(points.map((point) => point.lon));
  const metersPerLon = METERS_PER_DEGREE * Math.cos(lat * Math.PI / 180);
  const scaleFor = (pixels: number, meters: number): number =>
    (pixels - 2 * MARGIN) / Math.max(meters + 2 * reachMeters, LEAST_SPAN_METERS);
  const pixelsPerMeter = Math.min(
    scaleFor(width, lonSpan * metersPerLon),
    scaleFor(height, latSpan * METERS_PER_DEGREE),
  );
  return {
    pixelsPerMeter,
    pixelOf: (point) => ({
      x: width / 2 + (point.lon - lon) * metersPerLon * pixelsPerMeter,
      y: height / 2 - (point.lat - lat) * METERS_PER_DEGREE * pixelsPerMeter,
    }),
  };
}

/** The longest round distance that fits a scale bar. */
export function scaleBarMeters({ pixelsPerMeter }: Projection): number {
  const most = LONGEST_SCALE_BAR / pixelsPerMeter;
  const power = 10 ** Math.floor(Math.log10(most));
  return [5 * power, 2 * power].find((meters) => meters <= most) ?? power;
}

function middleAndSpan(values: number[]): [number, number] {
  const low = Math.min(...values);
  const high = Math.max(...values);
  return [(low + high) / 2, high - low];
}
