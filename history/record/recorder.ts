import { setTimeout as sleep } from "node:timers/promises";
import { err, ok, type Result } from "../../domain/result.ts";
import { withDeadline } from "../../lib/deadline.ts";
import { logBug } from "../../lib/fault-log.ts";
import { listed } from "../../lib/wording.ts";
import type { City } from "../../transit/city/city.ts";
import { CityRecorder, type RecorderParts, type RecorderState } from "./city-recorder.ts";

/** How soon a city is taken up once its lease has lapsed. */
const STANDBY_MS = 1000;
const STOP_WAIT_MS = 15_000;

/** Records each city's first agency, which is the one that questions about history mean. */
export class Recorder {
  readonly #recorders: CityRecorder[];
  readonly #loops: Promise<void>[] = [];
  readonly #stopping = new AbortController();

  constructor(cities: readonly City[], private readonly parts: RecorderParts) {
    this.#recorders = cities.map(({ code, agencies }) =>
      new CityRecorder(code, agencies[0], parts)
    );
  }

  /** For the codes in `RECORD_CITIES`, or what is wrong with them. */
  static of(
    codes: readonly string[],
    served: readonly City[],
    parts: RecorderParts,
  ): Result<Recorder, string> {
    const unknown = codes.find((code) => !served.some((city) => city.code === code));
    if (unknown !== undefined) {
      const known = listed(served.map(({ code }) => code), "or");
      return err(`RECORD_CITIES names '${unknown}', which is no city's code. Use ${known}.`);
    }
    const cities = served.filter(({ code }) => codes.includes(code));
    const silent = cities.find(({ agencies }) => agencies[0].tracking.readers.length === 0);
    return silent
      ? err(`RECORD_CITIES names '${silent.code}', which has no tripUpdatesUrl to record.`)
      : ok(new Recorder(cities, parts));
  }

  /** `log` is told whenever a city's state changes. */
  start(log: (line: string) => void): void {
    this.#loops.push(...this.#recorders.map((recorder) => this.#run(recorder, log)));
  }

  states(): RecorderState[] {
    return this.#recorders.map(({ state }) => state);
  }

  /** Writes what is held in memory, and says what could not be written. */
  async stop(): Promise<Result<void, string>> {
    this.#stopping.abort();
    await withDeadline(STOP_WAIT_MS, () => Promise.all(this.#loops)).catch(() => {});
    const lost = this.states().filter(({ visitsWaiting }) => visitsWaiting > 0)
      .map(({ city, visitsWaiting, failure }) =>
        `Visits of ${city} that were not written: ${visitsWaiting}. ${failure ?? ""}`.trim()
      );
    return lost.length > 0 ? err(lost.join("\n")) : ok(undefined);
  }

  async #run(recorder: CityRecorder, log: (line: string) => void): Promise<void> {
    const everyMs = this.parts.everySeconds * 1000;
    const { signal } = this.#stopping;
    let said = "";
    while (!signal.aborted) {
      const started = performance.now();
      const isOurs = await recorder.step().catch((thrown) => {
        logBug("recorder", thrown);
        return true;
      });
      const line = describe(recorder.state);
      if (line !== said) log(line);
      said = line;
      const waitMs = (isOurs ? everyMs : STANDBY_MS) - (performance.now() - started);
      await sleep(Math.max(waitMs, 0), undefined, { signal }).catch(() => {});
    }
    await recorder.stop();
  }
}

function describe({ city, state, failure }: RecorderState): string {
  if (failure) return `Recording ${city} is failing, and is tried again. ${failure}`;
  return state === "recording"
    ? `Recording ${city}.`
    : `Another recorder holds ${city}. This one takes over if it stops.`;
}
