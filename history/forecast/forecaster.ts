import type { BlobStore } from "../../db/blob-store.ts";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Work } from "../../domain/work.ts";
import { type Clock, HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import type { Forecast, Forecaster, ForecastRequest } from "../../transit/answers/forecast.ts";
import type { Agency } from "../../transit/city/agency.ts";
import type { TripInstance } from "../../transit/realtime/trip-instances.ts";
import type { TransitLeg } from "../../transit/routing/journey.ts";
import type { Network } from "../../transit/timetable/network.ts";
import { isRestDay } from "../holidays.ts";
import { recordedAgencies, type RecordedAgency } from "../recorded-agency.ts";
import { folderOf } from "../store/day-files.ts";
import type { Learnt } from "./learn.ts";
import { oddsOf, type Passage } from "./odds.ts";
import { type Past, type RunningTimes, slotOf } from "./running-times.ts";
import { type CallForecast, forecastCall } from "./trip-forecast.ts";

/** How often history is looked at for new days. */
const RENEW_AFTER_MS = { withTable: 30 * 60_000, without: 60_000 };

export interface ForecasterParts {
  learn(recorded: RecordedAgency, work: Work, known?: Learnt): Promise<Learnt | undefined>;
  /** Where history is kept. */
  blobs: BlobStore;
  inBackground(task: () => Promise<void>): void;
  clock: Clock;
}

interface Held {
  learnt?: Learnt;
  renewAt: number;
}

/** Holds each agency's running times, and learns them anew in the background. */
export class HistoryForecaster implements Forecaster {
  readonly #held = new WeakMap<Agency, Held>();

  constructor(private readonly parts: ForecasterParts) {}

  async forecastFor(contexts: readonly ForecastRequest[]): Promise<Forecast | undefined> {
    const pasts = new Map<Network, Past>();
    for (const context of contexts) {
      const held = getOrInsert(this.#held, context.agency, (): Held => ({ renewAt: 0 }));
      if (this.parts.clock() >= held.renewAt) await this.#renew(context, held);
      if (held.learnt) pasts.set(context.directory.network, pastOf(context, held.learnt.times));
    }
    if (pasts.size === 0) return undefined;
    const [{ now }] = contexts;
    function callOf(trip: TripInstance, position: number): CallForecast | undefined {
      const past = pasts.get(trip.stopPattern.line.network);
      return past && forecastCall(past, trip, position, now);
    }
    function passageOf({ trip, boarded, left }: TransitLeg): Passage | undefined {
      const { arrival } = callOf(trip, left) ?? {};
      // A vehicle that is just pulling out has no departure left to forecast.
      const { departure = { time: now, early: 0, late: 0 } } = callOf(trip, boarded) ?? {};
      return arrival && { departure, arrival };
    }
    return {
      arrival(trip, position) {
        const { time, early = 0, late = 0 } = callOf(trip, position)?.arrival ?? {};
        return time === undefined
          ? undefined
          : { from: time - early, expected: time, to: time + late };
      },
      journey: (rides) =>
        oddsOf(rides.map(({ leg, later, changeSeconds }) => ({
          planned: passageOf(leg),
          later: later.flatMap((one) => passageOf(one) ?? []),
          changeSeconds,
        }))),
    };
  }

  /** A process that ends with its answer has no background, so it reads what is kept at once. */
  async #renew({ city, agency, work }: ForecastRequest, held: Held): Promise<void> {
    const { learn, blobs, inBackground, clock } = this.parts;
    const recorded = recordedAgencies(city).find((one) => one.agency === agency);
    held.renewAt = Infinity;
    if (!recorded) return;
    const task = async (): Promise<void> => {
      try {
        // Most servers hold no history, and need never load the code that reads it.
        const files = await blobs.list(folderOf(recorded.id, "visits"), false).catch(() => []);
        if (files.length > 0) {
          held.learnt = await learn(recorded, { isOneOff: work.isOneOff }, held.learnt);
        }
      } finally {
        held.renewAt = clock() + RENEW_AFTER_MS[held.learnt ? "withTable" : "without"];
      }
    };
    if (work.isOneOff) await task();
    else inBackground(task);
  }
}

function pastOf(
  { city, directory: { network, lines }, now }: ForecastRequest,
  times: RunningTimes,
): Past {
  const offset = network.zone.offsetAt(now);
  const restDays = restDaysOf(network);
  return {
    times,
    lineIdOf: (line) => lines.base(line).feedId,
    slotAt(time) {
      const hours = Math.floor((time + offset) / HOUR);
      const day = Math.floor(hours / 24);
      return slotOf(
        hours % 24,
        restDays.get(day) ??
          getOrInsert(restDays, day, () => isRestDay(city.code, network.calendar, day)),
      );
    },
  };
}

const restDaysOf = perValue((_: Network) => new Map<CalendarDay, boolean>());
