import type { BucketSettings } from "../db/bucket.ts";
import type { Engine } from "../db/engine.ts";
import type { CalendarDay, DayRange } from "../domain/calendar-day.ts";
import { invalid } from "../domain/errors.ts";
import { say } from "../domain/message.ts";
import { ok, type Result } from "../domain/result.ts";
import type { TimeZone } from "../domain/time-zone.ts";
import type { Work } from "../domain/work.ts";
import { BoundedKv } from "../lib/bounded-kv.ts";
import { type Clock, epochSeconds } from "../lib/clock.ts";
import { getOrInsert, unique } from "../lib/collections.ts";
import { Lease } from "../lib/lease.ts";
import type { DatasetSource } from "../otp/store/dataset.ts";
import type { Transit } from "../transit/answers/transit.ts";
import type { DailyArchive } from "../transit/city/archive.ts";
import type { City } from "../transit/city/city.ts";
import type { Download } from "../transit/feeds/download.ts";
import { learnRunningTimes, type Learnt } from "./forecast/learn.ts";
import { type HistoryContext, stillLoading } from "./history-context.ts";
import { ArchiveClient } from "./import/archive-client.ts";
import { ArchiveFollower } from "./import/archive-follower.ts";
import type { ArchiveTarget } from "./import/import-archives.ts";
import { type LeaveQuery, whenToLeave } from "./leave/when-to-leave.ts";
import {
  agencyIn,
  nameOfRecorded,
  recordedAgencies,
  type RecordedAgency,
} from "./recorded-agency.ts";
import type { LeaveAdvice, ServiceHistory } from "./schemas.ts";
import { recordedDatasets } from "./service/recorded-datasets.ts";
import { serviceHistory, type ServiceHistoryQuery } from "./service/service-history.ts";
import { summariseSettledDays } from "./service/summaries.ts";
import { HistoryStore } from "./store/history-store.ts";

export interface HistoryParts {
  transit: Transit;
  engine: Engine;
  bucket?: BucketSettings;
  /** The public archives that days can be imported from, by the agency's id. */
  archives: ReadonlyMap<string, DailyArchive>;
  download: Download;
  clock: Clock;
  openKv(): Promise<Deno.Kv>;
  /** `HISTORY_FETCH_DAYS` and `HISTORY_KEEP_DAYS`. */
  fetchDays: number;
  keepDays?: number;
}

/** What really ran, for every agency: the entrance for the tools and the commands. */
export class History {
  readonly store: HistoryStore;
  readonly #followers = new Map<string, ArchiveFollower>();
  /** The first day that was kept, when each agency was last pruned. */
  readonly #prunedTo = new Map<string, CalendarDay>();

  constructor(readonly parts: HistoryParts) {
    this.store = new HistoryStore(parts.engine, parts.bucket);
  }

  async service(
    query: ServiceHistoryQuery & { city: string; agency?: string },
    work: Work,
  ): Promise<Result<ServiceHistory>> {
    const city = await this.parts.transit.cities.city(query.city, work);
    if (!city.ok) return city;
    const named = agencyIn(city.value, query.agency);
    if (!named.ok) return named;
    const ask = (recorded: RecordedAgency): Promise<Result<ServiceHistory>> =>
      this.#ask(recorded, work, (context) => serviceHistory(context, query));
    const isNamed = query.agency?.trim() || !(query.line || query.station);
    return isNamed ? await ask(named.value) : await this.#firstToAnswer(city.value, ask);
  }

  async whenToLeave(
    query: LeaveQuery & { city: string },
    work: Work,
  ): Promise<Result<LeaveAdvice>> {
    const city = await this.parts.transit.cities.city(query.city, work);
    if (!city.ok) return city;
    return await this.#firstToAnswer(
      city.value,
      (recorded) => this.#ask(recorded, work, (context) => whenToLeave(context, query)),
    );
  }

  /** From the days that are held. It fetches none. */
  async runningTimes(
    recorded: RecordedAgency,
    work: Work,
    known?: Learnt,
  ): Promise<Learnt | undefined> {
    const { transit, archives } = this.parts;
    const { id, city, agency } = recorded;
    const directory = await city.directory(agency, work);
    if (!directory.ok) return known;
    const now = epochSeconds(transit.clock);
    const source = { ...recorded, store: this.store, directory: directory.value, work, now };
    return await learnRunningTimes(source, archives.get(id), known);
  }

  /** Each agency that has history, as a dataset of the on-time tools. */
  datasets(): Promise<DatasetSource[]> {
    const { transit, archives } = this.parts;
    return recordedDatasets(this.store, transit.cities.all.flatMap(recordedAgencies), archives);
  }

  /** What an import needs, with the agency's current timetable. */
  async archiveTarget(recorded: RecordedAgency, work: Work): Promise<Result<ArchiveTarget>> {
    const { id, agency } = recorded;
    const archive = this.parts.archives.get(id);
    if (!archive) {
      return invalid(
        `Headway knows no public archive of ${
          nameOfRecorded(recorded)
        }. Record it with RECORD_CITIES=${id}, ` +
          "or import a folder of GTFS-Realtime snapshots (*.pb).",
      );
    }
    const held = await agency.timetable(work);
    if (!held.ok) return held;
    const current = await agency.currentTimetable(work);
    if (!current.ok) return current;
    const networks = unique([current.value, held.value]);
    return ok({ id, networks, lineKnowledge: agency.lineKnowledge, archive, store: this.store });
  }

  /** So many days up to yesterday, or as many as are kept. */
  lastDays(days: number, zone: TimeZone): DayRange {
    const today = zone.dayOf(epochSeconds(this.parts.transit.clock));
    return { from: today - Math.min(days, this.parts.keepDays ?? days), to: today - 1 };
  }

  /** Drops the days that are not kept, merges the parts of those before `openDay`, summarises and learns. */
  async tidy(
    { id, city, agency }: RecordedAgency,
    work: Work,
    openDay?: CalendarDay,
  ): Promise<Result<void>> {
    const directory = await city.directory(agency, work);
    if (!directory.ok) return directory;
    const pruned = await this.#prune(id, directory.value.network.zone);
    const merged = pruned.ok ? await this.store.merge(id, openDay) : pruned;
    if (!merged.ok) return merged;
    const summarised = await summariseSettledDays({
      store: this.store,
      id,
      agency,
      directory: directory.value,
      work,
    });
    if (summarised.ok) await this.runningTimes({ id, city, agency }, work);
    return summarised;
  }

  async #prune(id: string, zone: TimeZone): Promise<Result<void>> {
    const { keepDays } = this.parts;
    if (keepDays === undefined) return ok(undefined);
    const { from } = this.lastDays(keepDays, zone);
    this.#prunedTo.set(id, from);
    return await this.store.withFiles(id, async (files) => ok(await files.removeBefore(from)));
  }

  /** The first agency; or, for a line or a journey that it does not know, another that has history. */
  async #firstToAnswer<T>(
    city: City,
    ask: (recorded: RecordedAgency) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    const [first, ...others] = recordedAgencies(city);
    const answer = await ask(first);
    if (answer.ok || answer.error.kind !== "not_found") return answer;
    for (const other of others) {
      const days = await this.store.days(other.id);
      const own = days.ok && days.value.length > 0 ? await ask(other) : undefined;
      if (own?.ok) return own;
    }
    return answer;
  }

  #ask<T>(
    recorded: RecordedAgency,
    work: Work,
    answer: (context: HistoryContext) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    const { transit, archives, keepDays } = this.parts;
    const { id } = recorded;
    return transit.askAgency(recorded, work, async (context) => {
      const { zone } = context.directory.network;
      // A server that only reads a bucket cannot prune it, and still answers.
      if (keepDays && this.#prunedTo.get(id) !== this.lastDays(keepDays, zone).from) {
        await this.#prune(id, zone);
      }
      const follower = await this.#followerFor(recorded, work);
      const loading = await follower?.catchUp(work);
      const archiveName = archives.get(id)?.name;
      if (loading) {
        context.provenance.lacks(
          "history",
          say`${stillLoading(archiveName!, loading)} This rests on the days so far.`,
        );
      } else if (follower?.failure) {
        context.provenance.lacks("history", `Some days could not be fetched. ${follower.failure}`);
      }
      return await answer({
        ...context,
        id,
        store: this.store,
        archiveName,
        loading,
        fetchFailure: follower?.failure,
      });
    });
  }

  async #followerFor(recorded: RecordedAgency, work: Work): Promise<ArchiveFollower | undefined> {
    const { archives, fetchDays, download, clock, openKv } = this.parts;
    const archive = archives.get(recorded.id);
    if (!archive || fetchDays === 0) return undefined;
    if (work.isOneOff) {
      const days = await this.store.days(recorded.id);
      if (!days.ok || days.value.length > 0) return undefined;
    }
    return getOrInsert(this.#followers, recorded.id, () =>
      new ArchiveFollower({
        prepare: async () => {
          const target = await this.archiveTarget(recorded, {});
          return target.ok
            ? ok({
              target: target.value,
              days: this.lastDays(fetchDays, target.value.networks[0].zone),
            })
            : target;
        },
        tidy: () => this.tidy(recorded, {}),
        client: new ArchiveClient(archive, download, clock),
        lease: new Lease(new BoundedKv(openKv), ["v1", "archive", recorded.id, "lease"], clock),
        clock,
      }));
  }
}
