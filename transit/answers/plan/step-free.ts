import { invalid, unavailable } from "../../../domain/errors.ts";
import { say, sentences, withId, type Words } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import type { TimeSpan } from "../../../domain/time-span.ts";
import { DAY } from "../../../lib/clock.ts";
import { nearestFirst } from "../../../lib/geography.ts";
import { perPair } from "../../../lib/memo.ts";
import { listed } from "../../../lib/wording.ts";
import type { Access, StepFree } from "../../city/access.ts";
import { isAt, type UnitOutage } from "../../realtime/outages.ts";
import { overlaps } from "../../realtime/periods.ts";
import type { StopPattern } from "../../realtime/trip-instances.ts";
import { type Journey, streetMeters } from "../../routing/journey.ts";
import type { Preferences } from "../../routing/raptor.ts";
import type { Network, Platform, Station } from "../../timetable/network.ts";
import { ownerOf } from "../agencies/load-agencies.ts";
import { warnOfUnplaced } from "../outages.ts";
import type { QuestionContext } from "../question-context.ts";
import type { Conditions } from "./conditions.ts";

/** Elevators out during a span. Estimates slip, so one is believed only for a journey over a day away. */
export function elevatorsOutDuring(
  outages: readonly UnitOutage[],
  span: TimeSpan,
  now: number,
): UnitOutage[] {
  return outages.filter(({ unitType, period, estimatedEnd }) => {
    const isMended = span.from > now + DAY && estimatedEnd !== null && estimatedEnd > now &&
      estimatedEnd + DAY < span.from;
    return unitType === "ELEVATOR" && overlaps(period, span) && !isMended;
  });
}

/** What the agencies know of getting about without steps. */
export interface AccessData {
  contexts: QuestionContext[];
  byNetwork: Map<Network, Access>;
  /** The outages of elevators that are the way to some trains. */
  outages: UnitOutage[];
}

/** An agency without the data is not used, since a guess could strand someone on a platform. */
export async function readAccess(
  all: readonly Pick<Conditions, "context" | "outages">[],
): Promise<Result<AccessData>> {
  const data: AccessData = {
    contexts: all.map(({ context }) => context),
    byNetwork: new Map(),
    outages: [],
  };
  const accesses = await Promise.all(all.map(({ context }) => context.agency.access(context)));
  for (const [index, { context, outages }] of all.entries()) {
    const { agency, city, directory, provenance } = context;
    const access = accesses[index];
    const failed = [access, outages].find((result) => result?.ok === false);
    if (failed?.ok === false) {
      const cause = failed.error.message;
      if (all.length === 1 || agency === city.agencies[0]) {
        return unavailable(`A step-free trip cannot be planned without guessing. ${cause}`);
      }
      provenance.lacks("agency", `${cause} This step-free plan leaves out ${agency.name}.`);
    } else if (access.ok) {
      data.byNetwork.set(directory.network, access.value);
      if (outages?.ok) {
        data.outages.push(...provenance.use(outages.value).filter(({ serves }) => serves));
      }
    }
  }
  return ok(data);
}

/** Which platforms and passages a rider who cannot use stairs can count on during a span. */
export class StepFreeRules {
  readonly #data: AccessData;
  readonly #outages: UnitOutage[];
  readonly #stateOf: (stopPattern: StopPattern, platform: Platform) => StepFree;

  constructor(data: AccessData, span: TimeSpan) {
    this.#data = data;
    this.#outages = this.#outDuring(span);
    warnOfUnplaced(data.contexts[0], this.#outages);
    this.#stateOf = perPair(({ line, direction }: StopPattern, platform: Platform) => {
      const outages = this.#outages.filter((outage) => isAt(outage, platform.station));
      return data.byNetwork.get(line.network)?.platform(platform, line, direction, outages) ?? "no";
    });
  }

  /** Whether no further elevator is out in a wider span. */
  holdsDuring(span: TimeSpan): boolean {
    return this.#outDuring(span).length <= this.#outages.length;
  }

  /** A rider has to use the two ends, but can change somewhere with no doubt about it. */
  preferences(
    ends: readonly Station[],
    uncertainTransfer: boolean,
  ): Pick<Preferences, "mayUse" | "mayTransfer"> {
    return {
      mayUse: (stopPattern, platform) => {
        const state = stopPattern.hasSteps ? "no" : this.#stateOf(stopPattern, platform);
        return state === "yes" ||
          state === "doubtful" && (uncertainTransfer || ends.includes(platform.station));
      },
      mayTransfer: (from, to) =>
        !from.stepsTo.includes(to) &&
        !this.#data.byNetwork.get(from.station.network)?.hasSteps?.(from.station, to.station),
    };
  }

  /** For an end that may be any of these stations. */
  checkEnd(stations: readonly Station[]): Result<void> {
    const isUsable = (one: Station): boolean => this.#has(one, "yes") || this.#has(one, "doubtful");
    if (stations.length === 0 || stations.some(isUsable)) return ok(undefined);
    const [station] = stations;
    const units = this.#outages.filter((outage) => isAt(outage, station)).map(({ unitName }) =>
      unitName
    );
    const access = this.#data.byNetwork.get(station.network);
    const built = station.complex.map((record) => access?.isBuiltStepFree(record) ?? null);
    const doubt = built.includes(null) ? "known to be " : "";
    const cause = built.includes(true) && units.length > 0
      ? `has no step-free way in at that time (out of service: ${listed(units)})`
      : `is not ${doubt}step-free`;
    return invalid(say`${station.name} ${cause}. ${this.#nearestTo(station)}`);
  }

  /** Says which end, if either, is step-free for only some of its trains. */
  explainPartial(ends: readonly Station[]): Words {
    const partial = ends.filter((station) =>
      this.#data.byNetwork.has(station.network) && this.#has(station, "no")
    );
    return sentences(...partial.map((station) => {
      const which = this.#has(station, "yes")
        ? `Only some platforms at ${station.name} are`
        : `No platform at ${station.name} is`;
      return say`${which} step-free at that time. ${this.#nearestTo(station)}`;
    }));
  }

  /** Says what a journey rests on that the agencies do not vouch for. */
  warnOfAssumptions(journey: Journey): void {
    const { contexts } = this.#data;
    const [{ provenance }] = contexts;
    for (const [index, { trip, from, to }] of journey.legs.entries()) {
      const { agency } = ownerOf(contexts, trip.stopPattern.line);
      if (!agency.elevators) {
        provenance.warn(
          "source",
          `Headway has no elevator outage data for ${agency.name} beyond its notices.`,
        );
      }
      for (
        const { station } of [from, to].filter((at) =>
          this.#stateOf(trip.stopPattern, at) === "doubtful"
        )
      ) {
        provenance.warn(
          "service",
          sentences(
            `An elevator is out at ${station.name}, and the agency does not say whether another can be used.`,
            "Check before travelling.",
            this.#nearestTo(station),
          ),
        );
      }
      const left = journey.legs[index - 1]?.to;
      if (
        left && left !== from && left.station.complex === from.station.complex &&
        !from.station.entrances
      ) {
        provenance.warn(
          "data",
          `The way between the platforms at ${from.station.name} is assumed to be step-free, as both are.`,
        );
      }
    }
    const isOutside = streetMeters(journey) > 0 || journey.access?.end || journey.egress?.end;
    if (isOutside || journey.legs.length === 0) {
      provenance.warn("data", "Walks along the street are assumed to be step-free.");
    }
  }

  #outDuring(span: TimeSpan): UnitOutage[] {
    return elevatorsOutDuring(this.#data.outages, span, this.#data.contexts[0].now);
  }

  #nearestTo(station: Station): Words {
    const { directory } = ownerOf(this.#data.contexts, station);
    const nearest = nearestFirst(station, station.network.stations).find(({ place }) =>
      place.complex !== station.complex && this.#statesAt(place).every((state) => state === "yes")
    );
    if (!nearest) return "No other station is known to be step-free.";
    const { place, meters } = nearest;
    return say`The nearest step-free station is ${withId(directory.label(place), place.id)}, ${
      Math.round(meters)
    } m away.`;
  }

  #has({ complex }: Station, wanted: StepFree): boolean {
    return complex.some((record) => this.#statesAt(record).includes(wanted));
  }

  #statesAt({ calls }: Station): StepFree[] {
    return calls.map(({ pattern, position }) =>
      this.#stateOf(pattern, pattern.platforms[position])
    );
  }
}
