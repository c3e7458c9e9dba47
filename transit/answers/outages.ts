import { z } from "zod";
import { notFound } from "../../domain/errors.ts";
import { forModel, say } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { nextOffsetSchema, page, type PageRequest } from "../../lib/page.ts";
import { shortened } from "../../lib/wording.ts";
import { isAt, type UnitOutage } from "../realtime/outages.ts";
import { hasBegun, isWanted, type When } from "../realtime/periods.ts";
import { provenanceShape } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";
import { unknownNotNone } from "./unknown-not-none.ts";

const DEFAULT_LIMIT = 100;

export const unitTypeSchema = z.enum(["ELEVATOR", "ESCALATOR"]);

export const outageSchema = z.object({
  id: z.string(),
  description: z.string(),
  unitName: z.string(),
  unitType: unitTypeSchema,
  stationCode: z.string(),
  stationName: z.string(),
  locationDescription: z.string(),
  symptomDescription: z.string(),
  outOfServiceAt: z.string(),
  estimatedReturnToService: z.string().nullable().describe(
    "A date alone where the agency gives no time",
  ),
  lastUpdated: z.string(),
});

export const outagesSchema = z.object({
  city: z.string(),
  stationName: z.string().optional().describe("The station asked about"),
  elevatorIncidents: z.array(outageSchema),
  totalOutages: z.int(),
  nextOffset: nextOffsetSchema,
  ...provenanceShape,
});

export type Outage = z.infer<typeof outageSchema>;
export type Outages = z.infer<typeof outagesSchema>;

export interface OutagesQuery extends PageRequest {
  station?: string;
  unitType?: Outage["unitType"];
  when?: When;
}

export async function outages(
  context: QuestionContext,
  query: OutagesQuery,
): Promise<Result<Outages>> {
  const { city, agency, directory, provenance, now } = context;
  if (!agency.elevators) {
    return notFound(
      say`Headway has no elevator data for ${city.name}. Its notices may mention some${
        forModel(": use get_incidents")
      }.`,
    );
  }
  const found = query.station?.trim() ? directory.findStation(query.station, "station") : undefined;
  if (found && !found.ok) return found;
  const listed = provenance.take(await agency.elevators.outages(context));
  if (!listed.ok) return unknownNotNone(listed, "outages");

  const wanted = listed.value.filter(({ unitType, period }) =>
    isWanted(period, query.when ?? "current", now) &&
    unitType === (query.unitType ?? unitType)
  );
  if (found) warnOfUnplaced(context, wanted);
  const startOf = ({ period }: UnitOutage): number => hasBegun(period, now) ? now : period.start!;
  const all = wanted.filter((unit) => !found || isAt(unit, found.value.station))
    .sort((a, b) =>
      startOf(a) - startOf(b) || a.unitType.localeCompare(b.unitType) ||
      a.stationName.localeCompare(b.stationName)
    );
  const { rows, nextOffset } = page(
    all.map((unit) => toOutage(provenance.zone, unit)),
    query,
    DEFAULT_LIMIT,
  );
  return ok({
    city: city.code,
    ...found && { stationName: found.value.station.name },
    elevatorIncidents: rows,
    totalOutages: all.length,
    nextOffset,
    ...provenance.fields,
  });
}

/** An answer about one station cannot rule these out. */
export function warnOfUnplaced(
  { provenance }: QuestionContext,
  outages: readonly UnitOutage[],
): void {
  const units = outages.filter(({ stations }) => stations.length === 0).map((outage) =>
    `${outage.unitName} (${outage.stationName})`
  );
  if (units.length > 0) {
    provenance.warn(
      "service",
      `Also out of service, at no station that Headway knows: ${shortened(units.join(", "), 500)}.`,
    );
  }
}

export function toOutage(zone: TimeZone, unit: UnitOutage): Outage {
  const kind = unit.unitType === "ELEVATOR" ? "Elevator" : "Escalator";
  const detail = [unit.location, unit.symptom].filter(Boolean).join("; ");
  const estimate = unit.estimatedEnd === null ? null : zone.format(unit.estimatedEnd);
  return {
    id: unit.id,
    description: `${kind} outage at ${unit.stationName}${detail && `: ${detail}`}`,
    unitName: unit.unitName,
    unitType: unit.unitType,
    stationCode: unit.stationCode,
    stationName: unit.stationName,
    locationDescription: unit.location,
    symptomDescription: unit.symptom,
    outOfServiceAt: zone.format(unit.outSince),
    estimatedReturnToService: estimate && unit.isEstimateADate ? estimate.split("T")[0] : estimate,
    lastUpdated: zone.format(unit.updatedAt),
  };
}
