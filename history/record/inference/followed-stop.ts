import type { LiveCall } from "../../../transit/realtime/live-trips.ts";
import type { RecordedVisit, TimeSource } from "../../store/recorded-visit.ts";
import { EARLIEST_DROP_SECONDS, LONGEST_FORECAST_SECONDS } from "./limits.ts";
import { PredictionLog } from "./prediction-log.ts";

interface Prediction {
  arrival: number;
  departure: number;
  madeAt: number;
}

export interface ActualTimes {
  arrival: number;
  departure: number | undefined;
  source: TimeSource;
}

/** All the evidence on one call of one trip. It stays open to revision, since stops come back. */
export class FollowedStop {
  readonly stationId: string;
  /** Its place in the timetable's pattern, which tells apart a loop's two calls at a station. */
  readonly position: number | undefined;
  stopId: string;
  isSkipped = false;
  prediction?: Prediction;
  /** Those that were made while the vehicle was on its way here. */
  log?: PredictionLog;
  /** The first and last times at which the vehicle reported standing here. */
  standing?: { from: number; to: number };
  /** With no position to go by, its arrival lies well in the past, though it may not have left. */
  hasArrived = false;
  /** The vehicle had not left here at this time. */
  notBefore = 0;
  /** The first snapshot that had the vehicle past here, or no longer listed the stop. */
  passedAt?: number;
  /** It left the feed well before it was due, but alone and in running order: its prediction lagged. */
  isStale = false;
  /** It came while the feed was not covered, so what the feed says now is not its arrival. */
  #isArrivalUnseen = false;
  #isDepartureUnseen = false;
  /** As it was last handed on. */
  reported?: RecordedVisit;

  constructor(call: LiveCall, readonly isOrigin: boolean) {
    this.stationId = call.station.id;
    this.position = call.position;
    this.stopId = call.platform.feedId;
  }

  /** Whether the vehicle came here, even if nobody can tell when. */
  get wasMade(): boolean {
    // A vehicle waits at its origin whether or not the trip will run.
    if (this.standing) return !this.isOrigin || this.passedAt !== undefined;
    if (this.isSkipped) return false;
    if (this.passedAt === undefined) return this.hasArrived;
    if (this.isStale) return true;
    return (this.prediction?.arrival ?? Infinity) <= this.passedAt + EARLIEST_DROP_SECONDS;
  }

  hear(call: LiveCall, now: number, isTracked: boolean): void {
    const { arrival, departure } = call;
    // Under another id, a revision would be a second visit.
    if (!this.reported) this.stopId = call.platform.feedId;
    this.isSkipped = call.isSkipped;
    if (arrival === undefined || departure === undefined) return;
    this.prediction = { arrival, departure, madeAt: now };
    if (isTracked && !this.isOrigin && !this.standing) {
      (this.log ??= new PredictionLog()).add(arrival, now);
    }
  }

  reopen(): void {
    this.isStale = false;
    this.passedAt = undefined;
  }

  pass(now: number, isAfterSilence: boolean): void {
    if (this.passedAt !== undefined) return;
    this.passedAt = now;
    this.#isDepartureUnseen = isAfterSilence && this.standing !== undefined;
  }

  stand(time: number, isAfterGap: boolean): void {
    if (isAfterGap && !this.standing) this.#isArrivalUnseen = true;
    this.standing ??= { from: time, to: time };
    this.standing.to = Math.max(this.standing.to, time);
  }

  /** For a stop that was made. Undefined when the evidence gives no time. */
  times(): ActualTimes | undefined {
    if (this.isStale && !this.standing) {
      return { arrival: this.passedAt!, departure: this.passedAt, source: "predicted" };
    }
    const source = this.standing ? "stopped" : "predicted";
    const departure = this.#departure();
    // Waiting at the origin is no arrival, so its one time stands for both.
    const arrival = this.isOrigin ? departure : this.#arrival();
    if (arrival === undefined) return undefined;
    return { arrival, departure: departure && Math.max(arrival, departure), source };
  }

  #arrival(): number | undefined {
    if (this.#isArrivalUnseen) return undefined;
    if (this.standing) return this.standing.from;
    if (!this.prediction) return undefined;
    const { arrival, madeAt } = this.prediction;
    // Predictions freeze while a train is held, so one long overdue is as bad as one far ahead.
    const isTimely = arrival - madeAt <= LONGEST_FORECAST_SECONDS &&
      this.notBefore - arrival <= LONGEST_FORECAST_SECONDS;
    if (!isTimely) return undefined;
    return Math.min(Math.max(arrival, this.notBefore), this.passedAt ?? Infinity);
  }

  #departure(): number | undefined {
    const { prediction, standing, passedAt } = this;
    if (passedAt === undefined || this.#isDepartureUnseen) return undefined;
    const isTimely = prediction &&
      prediction.departure - prediction.madeAt <= LONGEST_FORECAST_SECONDS;
    if (!isTimely) return standing?.to;
    return Math.max(Math.min(prediction.departure, passedAt), standing?.to ?? 0);
  }
}
