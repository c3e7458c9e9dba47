import { err, ok, type Result } from "../../domain/result.ts";
import { listed } from "../../lib/wording.ts";
import type { City } from "../../transit/city/city.ts";
import type { RecorderParts } from "./city-recorder.ts";
import type { Recorder } from "./recorder.ts";
import type { RecorderState } from "./recorder-state.ts";

/** The recorder's switch. Nothing else of it is loaded until it is started. */
export class Recording {
  #recorder?: Recorder;
  #isStopped = false;

  private constructor(readonly cities: readonly City[], readonly parts: RecorderParts) {}

  static of(
    codes: readonly string[],
    served: readonly City[],
    parts: RecorderParts,
  ): Result<Recording, string> {
    const unknown = codes.find((code) => !served.some((city) => city.code === code));
    if (unknown !== undefined) {
      const known = listed(served.map(({ code }) => code), "or");
      return err(`RECORD_CITIES names '${unknown}', which is no city's code. Use ${known}.`);
    }
    const cities = served.filter(({ code }) => codes.includes(code));
    const silent = cities.find(({ agencies }) => agencies[0].tracking.readers.length === 0);
    return silent
      ? err(`RECORD_CITIES names '${silent.code}', which has no tripUpdatesUrl to record.`)
      : ok(new Recording(cities, parts));
  }

  async start(log: (line: string) => void): Promise<void> {
    if (this.cities.length === 0) return;
    const { Recorder } = await import("./recorder.ts");
    if (!this.#isStopped) this.#recorder = new Recorder(this.cities, this.parts, log);
  }

  /** Says what could not be written, if anything. */
  async stop(): Promise<Result<void, string>> {
    this.#isStopped = true;
    await this.#recorder?.stop();
    const lost = this.states().filter(({ visitsWaiting }) => visitsWaiting > 0)
      .map(({ city, visitsWaiting, failure }) =>
        `Visits of ${city} that were not written: ${visitsWaiting}. ${failure ?? ""}`.trim()
      );
    return lost.length > 0 ? err(lost.join("\n")) : ok(undefined);
  }

  states(): RecorderState[] {
    return this.#recorder?.states() ?? this.cities.map(({ code }) => ({
      city: code,
      state: "starting",
      failure: null,
      lastHeard: null,
      lastWrite: null,
      visitsWaiting: 0,
      visitsDropped: 0,
    }));
  }
}
