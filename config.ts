import { join, resolve } from "node:path";
import { parse } from "dotenv";
import { z } from "zod";
import { err, ok, type Result } from "./domain/result.ts";
import { messageOf } from "./lib/thrown.ts";
import { type CityConfig, parseCities } from "./transit/agencies/gtfs/cities-file.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

const LOOPBACK_HOSTNAMES = ["localhost", "127.0.0.1", "[::1]"];
const HOSTED_CLIENT_HOSTNAMES = [
  "claude.ai",
  "claude.com",
  "chatgpt.com",
  "vscode.dev",
  "insiders.vscode.dev",
  "cursor.com",
  "www.cursor.com",
];

const BUILT_IN = new Map([["dc", ["metrorail"]], ["nyc", ["subway", "lirr", "mnr"]]]);

const url = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });
const baseUrl = url.transform((value) => value.replace(/\/+$/, ""));
const list = z.string().transform((value) =>
  value.split(",").map((item) => item.trim().toLowerCase()).filter(Boolean)
);

function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.string().regex(/^\d+$/, error).transform(Number)
    .pipe(z.number().min(min, error).max(max, error));
}

function isBucketUrl(value: string): boolean {
  return /^(https?|s3):\/\/([^?#@%]|%[0-7][\da-f])+$/i.test(value) && URL.canParse(value);
}

const variablesSchema = z.object({
  ENVIRONMENT: z.enum(["production", "preview", "development"], {
    error: "must be production, preview or development",
  }).default("production"),
  PORT: wholeNumber(1, 65_535).default(8787),
  MCP_PUBLIC_ORIGIN: baseUrl
    .refine((value) => /^\w+:\/\/[^/?#@]+$/.test(value), "must be an origin, with no path")
    .transform((value) => new URL(value).origin).optional(),
  MCP_ALLOWED_HOSTNAMES: list.optional(),
  MCP_ALLOWED_ORIGIN_HOSTNAMES: list.default([]),
  MCP_REQUEST_STATE_KEY: z.string()
    .refine((key) => new TextEncoder().encode(key).length >= 32, "must be at least 32 bytes")
    .optional(),
  GITHUB_CLIENT_ID: z.string().optional(),
  GITHUB_CLIENT_SECRET: z.string().optional(),
  OAUTH_REDIRECT_URI: url.optional(),
  ALLOWED_USERS: list.optional(),
  OTP_ALLOWED_USERS: list.optional(),
  REFRESH_GRACE_SECONDS: wholeNumber(0, 86_400).default(300),
  DCR_SUNSET: z.iso.date("must be a date such as 2027-06-30").default("2027-06-30"),
  RATE_LIMIT_PER_MINUTE: wholeNumber(0, 1_000_000).default(300),
  TRUSTED_PROXIES: wholeNumber(0, 10).default(0),
  KV_PATH: z.string().optional(),
  WMATA_API_KEY: z.string().regex(/^[\x21-\x7e]+$/, "must be the key alone").optional(),
  OTP_TRIPS_CSV: z.string().optional(),
  CITYFLO_TRIPS_CSV: z.string().optional(),
  OTP_PROFILE: z.string().optional(),
  OTP_DATASETS: z.string().optional(),
  DATA_DIR: z.string().optional(),
  HISTORY_BUCKET_URL: z.string().refine(
    isBucketUrl,
    "must be https://HOST/BUCKET/PREFIX or s3://BUCKET/PREFIX, with no key or query in it",
  ).optional(),
  HISTORY_FETCH_DAYS: wholeNumber(0, 3660).optional(),
  HISTORY_KEEP_DAYS: wholeNumber(1, 36_600).optional(),
  AWS_ACCESS_KEY_ID: z.string().optional(),
  AWS_SECRET_ACCESS_KEY: z.string().optional(),
  AWS_REGION: z.string().default("us-east-1"),
  RECORD_CITIES: list.default([]),
  RECORD_EVERY_SECONDS: z.string().transform(Number)
    .refine((seconds) => seconds > 0 && seconds <= 120, "must be a number above 0, at most 120")
    .default(30),
  CITIES_FILE: z.string().optional(),
  CATALOG_URL: z.union([z.literal("off"), url], "must be an http or https URL, or off").default(
    "https://files.mobilitydatabase.org/feeds_v2.csv",
  ),
  CATALOG_STREETS: z.enum(["on", "off"], { error: "must be on or off" }).default("on"),
  NYC_STREETS_URL: z.string().optional(),
  DC_STREETS_URL: z.string().optional(),
  CITY_MEMORY_MB: wholeNumber(1, 1_000_000).default(400),
  MTA_BUS_URL: baseUrl.default("https://gtfsrt.prod.obanyc.com"),
  MTA_BUS_KEY: z.string().optional(),
  GEOCODER_PER_SECOND: z.coerce.number().positive().max(1000).default(1),
  GEOCODER_URL: url.refine((value) => value.includes("{query}"), "must hold {query}").optional(),
  MTA_API_URL: baseUrl.default("https://api-endpoint.mta.info/Dataservice/mtagtfsfeeds"),
  MTA_GTFS_URL: url.default("https://rrgtfsfeeds.s3.amazonaws.com/gtfs_subway.zip"),
  MTA_STATIONS_URL: url.default(
    "https://data.ny.gov/api/views/39hk-dx4f/rows.csv?accessType=DOWNLOAD",
  ),
  NYC_ARCHIVE_URL: baseUrl.default("https://subwaydata.nyc/data"),
  WMATA_API_URL: baseUrl.default("https://api.wmata.com"),
  GITHUB_URL: baseUrl.default("https://github.com"),
  GITHUB_API_URL: baseUrl.default("https://api.github.com"),
  FREEZE_TIME: z.iso.datetime({
    offset: true,
    error: "must be an instant such as 2026-01-28T02:24:35Z",
  }).transform(Date.parse).optional(),
});

export const SETTING_NAMES: readonly string[] = Object.keys(variablesSchema.shape);

type Variables = z.output<typeof variablesSchema>;

/** The settings under their documented names, with the defaults that depend on others filled in. */
export interface Settings extends Omit<Variables, "CITYFLO_TRIPS_CSV"> {
  MCP_PUBLIC_ORIGIN: string;
  MCP_ALLOWED_HOSTNAMES: string[];
  MCP_REQUEST_STATE_KEY: string;
  OAUTH_REDIRECT_URI: string;
  OTP_ALLOWED_USERS: string[];
  DATA_DIR: string;
  HISTORY_FETCH_DAYS: number;
  /** On Deno Deploy, whose instances come and go with their disks. */
  isEphemeral: boolean;
  /** Every `FEED_KEY_…` variable, by its name. */
  feedKeys: Record<string, string>;
  /** What `CITIES_FILE` holds. */
  cities: CityConfig[];
}

/** The process's variables, over those of `.env` in the current folder. */
export async function readEnvironment(): Promise<Environment> {
  const file = await Deno.readTextFile(".env").catch((thrown) => {
    if (!(thrown instanceof Deno.errors.NotFound)) {
      console.error(`Ignoring .env: ${messageOf(thrown)}`);
    }
  });
  return { ...parse(file ?? ""), ...Deno.env.toObject() };
}

/** Only a `server` needs sign-in and an origin; `local` is stdio and the `call` command. */
export function readSettings(
  environment: Environment,
  use: "server" | "local",
): Result<Settings, string> {
  const given = Object.fromEntries(
    SETTING_NAMES.map((name) => [name, environment[name]?.trim() || undefined]),
  );
  // Compiling a parser would cost more than its one use.
  const parsed = variablesSchema.safeParse(given, { jitless: true });
  const cities = readCities(given.CITIES_FILE, environment);
  const problems = [
    ...parsed.error?.issues.map((issue) => `${issue.path.join(".")} ${issue.message}`) ?? [],
    ...use === "server" ? serverProblems(given) : [],
    ...parsed.data?.RECORD_CITIES.some((id) => id === "dc" || id === "dc:metrorail") &&
        !given.WMATA_API_KEY
      ? ["WMATA_API_KEY is required to record dc"]
      : [],
    ...cities.ok ? [] : cities.error.map((problem) => `CITIES_FILE: ${problem}`),
  ];
  if (parsed.success && cities.ok && problems.length === 0) {
    return ok({ ...withDefaults(parsed.data, environment), cities: cities.value });
  }
  return err(["Headway cannot start with these settings:", ...problems].join("\n  - "));
}

function readCities(
  path: string | undefined,
  environment: Environment,
): Result<CityConfig[], string[]> {
  if (path === undefined) return ok([]);
  try {
    return parseCities(Deno.readTextFileSync(path), BUILT_IN, (name) => environment[name]);
  } catch (thrown) {
    return err([messageOf(thrown)]);
  }
}

function serverProblems(given: Environment): string[] {
  const problems: string[] = [];
  const environment = given.ENVIRONMENT ?? "production";
  if (given.GITHUB_CLIENT_ID && !given.GITHUB_CLIENT_SECRET) {
    problems.push("GITHUB_CLIENT_SECRET is required with GITHUB_CLIENT_ID");
  }
  if (environment === "development") return problems;
  if (!given.GITHUB_CLIENT_ID) {
    problems.push(
      `GITHUB_CLIENT_ID and GITHUB_CLIENT_SECRET are required in ${environment}; ` +
        "to run on this machine without sign-in, set ENVIRONMENT=development",
    );
  }
  if (!given.MCP_PUBLIC_ORIGIN?.toLowerCase().startsWith("https://")) {
    problems.push(`MCP_PUBLIC_ORIGIN must be an https origin in ${environment}`);
  }
  if (!given.MCP_REQUEST_STATE_KEY) {
    problems.push(`MCP_REQUEST_STATE_KEY is required in ${environment}`);
  }
  if (given.FREEZE_TIME) problems.push("FREEZE_TIME is only for development");
  return problems;
}

function withDefaults(
  { CITYFLO_TRIPS_CSV, ...variables }: Variables,
  environment: Environment,
): Omit<Settings, "cities"> {
  const origin = variables.MCP_PUBLIC_ORIGIN ?? `http://localhost:${variables.PORT}`;
  const hostnames = [
    ...variables.MCP_ALLOWED_HOSTNAMES ?? [new URL(origin).hostname],
    ...variables.ENVIRONMENT === "development" ? LOOPBACK_HOSTNAMES : [],
  ];
  const isEphemeral = Boolean(environment.DENO_DEPLOY || environment.DENO_DEPLOYMENT_ID);
  return {
    ...variables,
    isEphemeral,
    feedKeys: Object.fromEntries(
      Object.entries(environment).flatMap(([name, key]) =>
        name.startsWith("FEED_KEY_") && key?.trim() ? [[name, key.trim()]] : []
      ),
    ),

    HISTORY_FETCH_DAYS: variables.HISTORY_FETCH_DAYS ??
      (isEphemeral || variables.HISTORY_BUCKET_URL ? 0 : 56),
    MCP_PUBLIC_ORIGIN: origin,
    MCP_ALLOWED_HOSTNAMES: hostnames,
    // Each as its scheme and host. A host alone means https, but on loopback and for Headway's own.
    MCP_ALLOWED_ORIGIN_HOSTNAMES: [
      ...[new URL(origin).hostname, ...hostnames].map((host) =>
        `${new URL(origin).protocol}//${host}`
      ),
      ...[...hostnames, ...HOSTED_CLIENT_HOSTNAMES, ...variables.MCP_ALLOWED_ORIGIN_HOSTNAMES]
        .flatMap((entry) => {
          if (entry.includes("://")) return entry.replace(/(:\d+)?\/?$/, "");
          return /^(localhost|127\.0\.0\.1|\[::1\])$/.test(entry)
            ? [`https://${entry}`, `http://${entry}`]
            : `https://${entry}`;
        }),
    ],
    MCP_REQUEST_STATE_KEY: variables.MCP_REQUEST_STATE_KEY ??
      crypto.randomUUID() + crypto.randomUUID(),
    OAUTH_REDIRECT_URI: variables.OAUTH_REDIRECT_URI ?? `${origin}/callback`,
    OTP_ALLOWED_USERS: variables.OTP_ALLOWED_USERS ?? variables.ALLOWED_USERS ?? [],
    OTP_TRIPS_CSV: variables.OTP_TRIPS_CSV ?? CITYFLO_TRIPS_CSV,
    DATA_DIR: resolve(variables.DATA_DIR ?? join(userDataFolder(environment), "headway")),
  };
}

/** Where this system keeps a user's application data; the temporary folder if there is no home. */
function userDataFolder({ HOME, LOCALAPPDATA, TMPDIR, XDG_DATA_HOME }: Environment): string {
  const named = XDG_DATA_HOME || LOCALAPPDATA;
  if (named || !HOME) return named || TMPDIR || "/tmp";
  return join(HOME, Deno.build.os === "darwin" ? "Library/Application Support" : ".local/share");
}
