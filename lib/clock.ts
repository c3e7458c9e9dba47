/** Milliseconds since the epoch. Passed in, so that recordings can be replayed. */
export type Clock = () => number;

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

export function epochSeconds(clock: Clock): number {
  return Math.floor(clock() / 1000);
}
