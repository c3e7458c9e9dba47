import { setTimeout as sleep } from "node:timers/promises";
import { err, ok, type Result } from "../../domain/result.ts";
import { withDeadline } from "../../lib/deadline.ts";
import { logBug } from "../../lib/fault-log.ts";
import type { Transit } from "../../transit/answers/transit.ts";
import { findRecordedAgency, type RecordedAgency } from "../recorded-agency.ts";
import { CityRecorder, type RecorderParts, type RecorderState } from "./city-recorder.ts";

/** How soon a city is taken up once its lease has lapsed. */
const STANDBY_MS = 1000;
const STOP_WAIT_MS = 15_000;

/** Records some agencies, each at its own pace. */
export class Recorder {
  readonly #recorders: CityRecorder[];
  readonly #loops: Promise<void>[] = [];
  readonly #stopping = new AbortController();

  constructor(agencies: readonly RecordedAgency[], private readonly parts: RecorderParts) {
    this.#recorders = agencies.map((recorded) => new CityRecorder(recorded, parts));
  }

  /** For the ids in `RECORD_CITIES`, or what is wrong with them. */
  static async of(
    ids: readonly string[],
    transit: Transit,
    parts: RecorderParts,
  ): Promise<Result<Recorder, string>> {
    const agencies = new Map<string, RecordedAgency>();
    for (const id of ids) {
      const found = await findRecordedAgency(transit, id);
      if (!found.ok) return err(`RECORD_CITIES names '${id}'. ${found.error.message}`);
      if (found.value.agency.tracking.readers.length === 0) {
        return err(
          `RECORD_CITIES names '${id}', which has no tripUpdatesUrl or vehiclePositionsUrl to record.`,
        );
      }
      agencies.set(found.value.id, found.value);
    }
    return ok(new Recorder([...agencies.values()], parts));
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
