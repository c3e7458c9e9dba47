import { setTimeout as sleep } from "node:timers/promises";
import { withDeadline } from "../../lib/deadline.ts";
import { logBug } from "../../lib/fault-log.ts";
import type { City } from "../../transit/city/city.ts";
import { CityRecorder, type RecorderParts } from "./city-recorder.ts";
import type { RecorderState } from "./recorder-state.ts";

/** How soon a city is taken up once its lease has lapsed. */
const STANDBY_MS = 1000;
const STOP_WAIT_MS = 15_000;

/** Records each city's first agency, which is the one that questions about history mean. */
export class Recorder {
  readonly #recorders: CityRecorder[];
  readonly #loops: Promise<void>[];
  readonly #stopping = new AbortController();

  /** Starts at once. `log` is told whenever a city's state changes. */
  constructor(cities: readonly City[], parts: RecorderParts, readonly log: (line: string) => void) {
    this.#recorders = cities.map(({ code, agencies }) =>
      new CityRecorder(code, agencies[0], parts)
    );
    this.#loops = this.#recorders.map((recorder) => this.#run(recorder, parts.everySeconds * 1000));
  }

  states(): RecorderState[] {
    return this.#recorders.map(({ state }) => state);
  }

  /** Writes what is held in memory, as far as the store allows. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await withDeadline(STOP_WAIT_MS, () => Promise.all(this.#loops)).catch(() => {});
  }

  async #run(recorder: CityRecorder, everyMs: number): Promise<void> {
    const { signal } = this.#stopping;
    let said = "";
    while (!signal.aborted) {
      const started = performance.now();
      const isOurs = await recorder.step().catch((thrown) => {
        logBug("recorder", thrown);
        return true;
      });
      const line = describe(recorder.state);
      if (line !== said) this.log(line);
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
