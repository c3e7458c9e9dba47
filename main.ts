import { join } from "node:path";
import type { Commands, Outcome } from "./cli/program.ts";
import { type Environment, readEnvironment, readSettings, type Settings } from "./config.ts";
import type { BucketSettings } from "./db/bucket.ts";
import { Engine } from "./db/engine.ts";
import { openStorage } from "./db/storage.ts";
import { err, ok, type Result } from "./domain/result.ts";
import { HistoryForecaster } from "./history/forecast/forecaster.ts";
import type { Recorder } from "./history/record/recorder.ts";
import type { Clock } from "./lib/clock.ts";
import { faultLog, logBug } from "./lib/fault-log.ts";
import type { FetchFrom } from "./lib/fetch-from.ts";
import { publicFetch } from "./lib/fetch-public.ts";
import { LineWriter } from "./lib/line-writer.ts";
import { once } from "./lib/memo.ts";
import { messageOf } from "./lib/thrown.ts";
import type { Services } from "./mcp/services.ts";
import { Catalog } from "./otp/ingest/catalog.ts";
import { listen } from "./routes/listen.ts";
import { stopSignal } from "./routes/stop-signal.ts";
import { subwayArchive } from "./transit/agencies/mta-subway/archive.ts";
import { Transit } from "./transit/answers/transit.ts";
import type { AgencyParts } from "./transit/city/agency.ts";
import { editionsOf } from "./transit/editions.ts";
import { downloadWith } from "./transit/feeds/download.ts";
import { FeedRegistry } from "./transit/feeds/feed-registry.ts";
import { wireCities } from "./wire-cities.ts";

/** Long enough for the request that set off a renewal to be answered first. */
const BACKGROUND_DELAY_MS = 1000;

const requestLog = new LineWriter(Deno.stdout);

/** Everything outside the process that Headway touches. */
export interface Platform {
  clock: Clock;
  fetch: typeof fetch;
  openKv(): Promise<Deno.Kv>;
  inBackground(task: () => Promise<void>): void;
  log(line: string): void;
  agencyDeadlineMs?: number;
  compile?: AgencyParts["compile"];
  resolveHost?(hostname: string): Promise<string[]>;
  fetchFrom?: FetchFrom;
}

interface Wiring {
  services: Services;
  feeds: FeedRegistry;
}

function wireServices(settings: Settings, platform: Platform): Wiring {
  const { clock, fetch } = platform;
  const transitClock: Clock = () => settings.FREEZE_TIME ?? clock();
  const feeds = new FeedRegistry(clock);
  const bucket = bucketOf(settings, fetch);
  const parts: AgencyParts = {
    ...platform,
    transitClock,
    feeds,
    download: downloadWith(fetch, platform.agencyDeadlineMs),
    storage: settings.isEphemeral && !bucket
      ? undefined
      : openStorage(join(settings.DATA_DIR, "derived"), bucket),
  };
  const untrusted = publicFetch(URL.parse(settings.CATALOG_URL)?.origin ?? "", platform);
  const cities = wireCities(settings, parts, downloadWith(untrusted, platform.agencyDeadlineMs));
  const engine = new Engine(settings.DATA_DIR);
  const forecaster = new HistoryForecaster({
    ...platform,
    blobs: openStorage(join(settings.DATA_DIR, "history"), bucket).blobs,
    learn: async (...asked) => (await history()).runningTimes(...asked),
  });
  const transit: Transit = new Transit(cities, transitClock, forecaster);
  const archives = new Map([["nyc", subwayArchive(settings.NYC_ARCHIVE_URL)]]);
  const history = once(async () => {
    const { History } = await import("./history/history.ts");
    return new History({
      ...platform,
      transit,
      engine,
      archives,
      bucket,
      download: parts.download,
      fetchDays: settings.HISTORY_FETCH_DAYS,
      keepDays: settings.HISTORY_KEEP_DAYS,
    });
  });
  const datasets = new Catalog({
    source: settings.OTP_TRIPS_CSV,
    profilePath: settings.OTP_PROFILE,
    folder: settings.OTP_DATASETS,
    others: async () => (await history()).datasets(),
    editions: editionsOf(transit, parts.download),
    engine,
    fetch,
    clock,
  });
  return {
    services: { transit, history, datasets },
    feeds,
  };
}

async function wireRecorder(
  settings: Settings,
  { clock, openKv }: Platform,
  { transit, history }: Services,
): Promise<Result<Recorder | undefined, string>> {
  if (settings.RECORD_CITIES.length === 0) return ok(undefined);
  const { Recorder } = await import("./history/record/recorder.ts");
  return Recorder.of(settings.RECORD_CITIES, transit, {
    clock,
    transitClock: transit.clock,
    everySeconds: settings.RECORD_EVERY_SECONDS,
    openKv,
    openStore: async () => (await history()).store,
    tidy: async (recorded, openDay) => (await history()).tidy(recorded, {}, openDay),
  });
}

function bucketOf(settings: Settings, fetch: Platform["fetch"]): BucketSettings | undefined {
  if (settings.HISTORY_BUCKET_URL === undefined) return undefined;
  return {
    url: settings.HISTORY_BUCKET_URL,
    region: settings.AWS_REGION,
    accessKeyId: settings.AWS_ACCESS_KEY_ID,
    secretAccessKey: settings.AWS_SECRET_ACCESS_KEY,
    fetch,
  };
}

// Each command imports what only it needs, which keeps the others' start short.

export async function wireServer(
  settings: Settings,
  platform: Platform,
  { services, feeds }: Wiring = wireServices(settings, platform),
  recorder?: Recorder,
): Promise<Deno.ServeHandler> {
  const { createApp } = await import("./routes/app.ts");
  const signIn = settings.GITHUB_CLIENT_ID === undefined
    ? undefined
    : (await import("./routes/oauth/sign-in.ts")).createSignIn({
      ...platform,
      settings,
      kv: await platform.openKv(),
    });
  return createApp({
    ...platform,
    settings,
    services,
    signIn,
    feedStates: () => feeds.states(),
    recorderStates: () => recorder?.states() ?? [],
  })
    .fetch;
}

async function checkKv(platform: Platform): Promise<Outcome> {
  try {
    await platform.openKv();
    return ok(undefined);
  } catch (thrown) {
    return err(`Cannot open Deno KV; check KV_PATH. ${messageOf(thrown)}`);
  }
}

async function serve(settings: Settings, platform: Platform): Promise<Outcome> {
  const kv = await checkKv(platform);
  if (!kv.ok) return kv;
  const wiring = wireServices(settings, platform);
  const recorder = await wireRecorder(settings, platform, wiring.services);
  if (!recorder.ok) return recorder;
  const handler = await wireServer(settings, platform, wiring, recorder.value);
  recorder.value?.start(faultLog.write);
  const served = await listen(handler, settings);
  const stopped = await recorder.value?.stop() ?? served;
  return served.ok ? stopped : served;
}

async function record(
  settings: Settings,
  platform: Platform,
): Promise<Outcome> {
  if (settings.RECORD_CITIES.length === 0) {
    return err(
      "Name the cities to record in RECORD_CITIES, as in RECORD_CITIES=nyc headway record",
    );
  }
  const kv = await checkKv(platform);
  if (!kv.ok) return kv;
  const recorder = await wireRecorder(
    settings,
    platform,
    wireServices(settings, platform).services,
  );
  if (!recorder.ok) return recorder;
  recorder.value!.start(faultLog.write);
  await stopSignal();
  return await recorder.value!.stop();
}

async function stdio(settings: Settings, platform: Platform): Promise<Outcome> {
  const { serveOverStdio } = await import("./mcp/stdio.ts");
  await serveOverStdio(wireServices(settings, platform).services, settings.MCP_REQUEST_STATE_KEY);
  return ok(undefined);
}

function isBehindProxy(): boolean {
  return ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"].some((name) =>
    Deno.env.get(name)
  );
}

function denoPlatform(settings: Settings): Platform {
  let kv: Promise<Deno.Kv> | undefined;
  return {
    clock: Date.now,
    fetch,
    openKv: () => kv ??= Deno.openKv(settings.KV_PATH),
    inBackground: (task) =>
      Deno.unrefTimer(
        +setTimeout(
          () => task().catch((thrown) => logBug("background", thrown)),
          BACKGROUND_DELAY_MS,
        ),
      ),
    log: requestLog.write,
    // A proxy makes the connection, so it is the one to refuse private addresses.
    fetchFrom: isBehindProxy() ? (_addresses, url, init) => fetch(url, init) : undefined,
  };
}

function wireCommands(environment: Environment): Commands {
  const starting = (use: "server" | "local", start: typeof serve) => async (): Promise<Outcome> => {
    const settings = readSettings(environment, use);
    return settings.ok ? await start(settings.value, denoPlatform(settings.value)) : settings;
  };
  return {
    serve: starting("server", serve),
    stdio: starting("local", stdio),
    record: starting("local", record),
    local() {
      const settings = readSettings(environment, "local");
      if (!settings.ok) return settings;
      return ok(wireServices(settings.value, denoPlatform(settings.value)).services);
    },
  };
}

async function run(args: string[], commands: Commands): Promise<Outcome> {
  // A server has no arguments to parse, so its cold start does not pay for the parser.
  const line = args.join(" ") || "serve";
  if (line === "serve" || line === "stdio") return await commands[line]();
  return await (await import("./cli/program.ts")).runCommandLine(args, commands);
}

if (import.meta.main) {
  const outcome = await run(Deno.args, wireCommands(await readEnvironment()));
  if (!outcome.ok && outcome.error) faultLog.write(outcome.error);
  await Promise.all([requestLog.flush(), faultLog.flush()]);
  // stdio has only just begun. The others are done, and must not wait for background work.
  if (!outcome.ok || Deno.args[0] !== "stdio") Deno.exit(outcome.ok ? 0 : 1);
}
