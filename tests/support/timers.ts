const HURRIED_MS = 50;

/**
 * Timers of these lengths fire soon, and all others run as they are, so that one time-out can be
 * reached while real sockets keep theirs. Each test file has its own globals. Use with `using`.
 */
export function hurryTimers(...lengthsMs) {
  const real = globalThis.setTimeout;
  globalThis.setTimeout = (callback, ms, ...args) =>
    real(callback, lengthsMs.includes(ms) ? HURRIED_MS : ms, ...args);
  return { [Symbol.dispose]: () => globalThis.setTimeout = real };
}

/** Makes the arguments of `deno run` start a process with hurried timers, or its clock ahead. */
export function withTime([run, ...rest], { hurriedMs = [], aheadMs = 0 }) {
  const script = `import { hurryTimers } from "${import.meta.url}";
    hurryTimers(${hurriedMs});
    const { now } = Date;
    Date.now = () => now() + ${aheadMs};`;
  return [run, `--preload=data:text/javascript;base64,${btoa(script)}`, ...rest];
}
