import { resourceUsage } from "node:process";

const REPEATS = 7;

export interface Measurement {
  firstMs: number;
  longestPauseMs: number;
  peakMegabytes: number;
  questions: Record<string, { ms: number; answer: unknown }>;
}

/** Times `loadAndAsk` once and each later question several times, and prints a `Measurement`. */
export async function printMeasurement(
  loadAndAsk: () => Promise<unknown>,
  questions: Record<string, () => Promise<unknown>>,
): Promise<void> {
  const started = performance.now();
  let [lastTick, longestPauseMs] = [started, 0];
  const tick = (): void => {
    longestPauseMs = Math.max(longestPauseMs, performance.now() - lastTick);
    lastTick = performance.now();
  };
  const ticker = setInterval(tick, 5);
  await loadAndAsk();
  const firstMs = performance.now() - started;
  tick();
  clearInterval(ticker);

  const timed: Measurement["questions"] = {};
  for (const [name, ask] of Object.entries(questions)) {
    const times: number[] = [];
    let answer: unknown;
    while (times.length < REPEATS) {
      const asked = performance.now();
      answer = await ask();
      times.push(performance.now() - asked);
    }
    timed[name] = { ms: times.sort((a, b) => a - b)[REPEATS >> 1], answer };
  }
  const peakMegabytes = resourceUsage().maxRSS * 1024 / 1e6;
  const measurement: Measurement = { firstMs, longestPauseMs, peakMegabytes, questions: timed };
  console.log(JSON.stringify(measurement));
}
