import { z } from "zod";
import { err, ok, type Result } from "../../../domain/result.ts";
import { messageOf } from "../../../lib/thrown.ts";

/** `${NAME}`, or `${NAME:-fallback}` as in a shell. */
const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

const url = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });

const code = z.string().toLowerCase().regex(
  /^[a-z0-9][a-z0-9_-]{0,31}$/,
  "must be 1 to 32 letters, digits, - or _",
);
const name = z.string().min(1).max(100);

const agencySchema = z.strictObject({
  code,
  name,
  gtfsUrl: url,
  tripUpdatesUrl: url.optional(),
  vehiclePositionsUrl: url.optional(),
  alertsUrl: url.optional(),
  routeTypes: z.array(z.int().min(0)).min(1).optional(),
  headers: z.record(
    z.string().regex(/^[\w-]+$/),
    z.string().regex(/^[\x20-\x7e]*$/, "must be one line of ASCII"),
  ).optional(),
  /** For whoever reads the file, as JSON has no comments. */
  note: z.string().optional(),
});

const citySchema = agencySchema.partial({ name: true, gtfsUrl: true })
  .extend({
    streetsUrl: z.string().min(1).optional(),
    agencies: z.array(agencySchema).max(30).default([]),
  });

export type GtfsAgencyConfig = z.infer<typeof agencySchema>;

/** A new city has a name and at least one agency. For a built-in one, these are further agencies. */
export interface CityConfig {
  code: string;
  name: string | undefined;
  agencies: GtfsAgencyConfig[];
  streetsUrl?: string;
}

/** The codes of each built-in city's own agencies. */
export type BuiltIn = ReadonlyMap<string, readonly string[]>;

/** Reads `CITIES_FILE`'s text. The error lists every problem, and quotes no value: any may be a key. */
export function parseCities(
  text: string,
  builtIn: BuiltIn,
  variable: (name: string) => string | undefined,
): Result<CityConfig[], string[]> {
  const problems = new Set<string>();
  const fill = (_match: string, name: string, fallback?: string): string => {
    const value = variable(name) || fallback;
    if (value === undefined) problems.add(`it uses \${${name}}, which is not set`);
    return value ?? "";
  };
  const expand = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(VARIABLE, fill) : value;
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\ufeff/, ""), expand);
  } catch (thrown) {
    return err([`it is not JSON ${/\(line .*\)/.exec(messageOf(thrown))?.[0] ?? ""}`.trim()]);
  }
  const parsed = z.array(citySchema, "must be a list of cities").safeParse(json);
  for (const { path: [index, ...field], message } of parsed.error?.issues ?? []) {
    problems.add(
      index === undefined
        ? `it ${message}`
        : `city ${Number(index) + 1}, ${[...field, message].join(": ")}`,
    );
  }
  const entries = parsed.data ?? [];
  entries.forEach((entry, index) => {
    if (entries.findIndex((other) => other.code === entry.code) < index) {
      problems.add(`the code '${entry.code}' is already in use`);
    }
    for (const problem of problemsOf(entry, builtIn.get(entry.code))) {
      problems.add(`city ${index + 1}, ${problem}`);
    }
  });
  return problems.size === 0 ? ok(entries.map(toConfig)) : err([...problems]);
}

type Entry = z.infer<typeof citySchema>;

function problemsOf(entry: Entry, ownCodes: readonly string[] | undefined): string[] {
  const problems: string[] = [];
  if (ownCodes && entry.gtfsUrl) {
    problems.push(
      `the code '${entry.code}' is already in use; to add to that city, list only agencies`,
    );
  }
  if (!ownCodes && !entry.name) problems.push("name: is required");
  if (!entry.gtfsUrl && entry.agencies.length === 0) {
    problems.push("gtfsUrl: is required, unless there are agencies");
  }
  const { tripUpdatesUrl, vehiclePositionsUrl, alertsUrl, routeTypes, headers } = entry;
  if (
    !entry.gtfsUrl && (tripUpdatesUrl || vehiclePositionsUrl || alertsUrl || routeTypes || headers)
  ) {
    problems.push("gtfsUrl: is required beside a feed's other settings");
  }
  const codes = [...ownCodes ?? [], ...toConfig(entry).agencies.map((agency) => agency.code)];
  const repeated = codes.find((one, index) => codes.indexOf(one) < index);
  if (repeated) problems.push(`agencies: the code '${repeated}' is already in use`);
  return problems;
}

function toConfig({ agencies, gtfsUrl, name, streetsUrl, ...rest }: Entry): CityConfig {
  const own = gtfsUrl ? [{ ...rest, name: name ?? rest.code, gtfsUrl }] : [];
  return {
    code: rest.code,
    name,
    agencies: [...own, ...agencies],
    ...streetsUrl && { streetsUrl },
  };
}
