import { z } from "zod";
import { notFound } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { nextOffsetSchema, page, type PageRequest } from "../../lib/page.ts";
import { PAIRED_HEADINGS } from "../city/signage.ts";
import type { Vehicle } from "../realtime/vehicles.ts";
import { lineLabelsSchema } from "./line-labels.ts";
import { provenanceShape } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";
import type { Transit } from "./transit.ts";

const DEFAULT_LIMIT = 200;

export const trainPositionsSchema = z.object({
  city: z.string(),
  totalTrains: z.int(),
  trains: z.array(z.object({
    trainId: z.string().nullable(),
    trainNumber: z.string().nullable(),
    line: z.string().nullable(),
    destination: z.string().nullable().describe("A station code"),
    carCount: z.int().nullable(),
    circuitId: z.int().nullable(),
    secondsAtLocation: z.int().nullable(),
    serviceType: z.string().nullable().describe("Only Normal carries passengers"),
    direction: z.enum(PAIRED_HEADINGS),
    destinationName: z.string().nullable(),
    location: z.string().nullable(),
  })),
  nextOffset: nextOffsetSchema,
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type TrainPositions = z.infer<typeof trainPositionsSchema>;

export interface TrainPositionsQuery extends PageRequest {
  line?: string;
}

/** The question names no city, so it goes to the one that has positions. */
export async function trainPositions(
  transit: Transit,
  query: TrainPositionsQuery,
  work: Work,
): Promise<Result<TrainPositions>> {
  const found = transit.agencyWith("vehiclePositions");
  if (!found) return notFound("No city here has train positions.");
  return await transit.askAgency(found, work, (context) => listTrains(context, query));
}

async function listTrains(
  context: QuestionContext,
  query: TrainPositionsQuery,
): Promise<Result<TrainPositions>> {
  const { city, agency, directory, provenance } = context;
  const read = provenance.take(await agency.vehiclePositions!.read(context));
  if (!read.ok) return read;
  const lines = directory.lines.matching(query.line);
  if (!lines.ok) return lines;
  if (!read.value.canBePlaced) {
    provenance.lacks(
      "positions",
      `${agency.name}'s track map is unavailable, so trains cannot be placed.`,
    );
  }
  const all = read.value.vehicles
    .filter(({ lineId }) => !lines.value || lines.value.some(({ id }) => id === lineId))
    .sort(byLineThenDirection)
    .map((train) => ({
      trainId: train.id,
      trainNumber: train.label,
      line: train.lineId,
      destination: train.destinationId,
      carCount: train.carCount,
      circuitId: train.circuitId,
      secondsAtLocation: train.secondsAtLocation,
      serviceType: train.serviceType,
      direction: PAIRED_HEADINGS[train.direction],
      destinationName: directory.network.stationsById.get(train.destinationId ?? "")?.name ?? null,
      location: locationInWords(train),
    }));
  if (all.length === 0) provenance.warn("service", `${agency.name} lists no such trains just now.`);
  const { rows: trains, nextOffset } = page(all, query, DEFAULT_LIMIT);
  return ok({
    city: city.code,
    totalTrains: all.length,
    trains,
    nextOffset,
    lineLabels: directory.lines.labels(trains.flatMap(({ line }) => line ?? [])),
    ...provenance.fields,
  });
}

export function locationInWords({ behind, ahead }: Vehicle): string | null {
  if (behind && ahead) {
    return behind === ahead ? `at ${ahead.name}` : `between ${behind.name} and ${ahead.name}`;
  }
  const only = behind ?? ahead;
  return only ? `near ${only.name}` : null;
}

/** Trains with no line come last. */
function byLineThenDirection(a: Vehicle, b: Vehicle): number {
  return Number(!a.lineId) - Number(!b.lineId) ||
    (a.lineId ?? "").localeCompare(b.lineId ?? "") || a.direction - b.direction;
}
