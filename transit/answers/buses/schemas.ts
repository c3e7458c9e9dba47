import { z } from "zod";
import { warningsSchema } from "../../../domain/warning.ts";
import { nextOffsetSchema } from "../../../lib/page.ts";
import { provenanceShape } from "../provenance.ts";
import { coordinatesSchema } from "../stations.ts";

export const busPredictionsSchema = z.object({
  city: z.string(),
  stopId: z.string(),
  stopName: z.string(),
  predictions: z.array(z.object({
    route: z.string(),
    direction: z.string(),
    minutesAway: z.int(),
    vehicleId: z.string().nullable(),
    tripId: z.string().nullable(),
  })),
  ...provenanceShape,
});

export const busRoutesSchema = z.object({
  city: z.string(),
  totalRoutes: z.int(),
  routes: z.array(
    z.object({ id: z.string(), name: z.string(), description: z.string().nullable() }),
  ),
  nextOffset: nextOffsetSchema,
  warnings: warningsSchema,
});

export const busStopsSchema = z.object({
  city: z.string(),
  totalStops: z.int(),
  nearName: z.string().optional().describe("The place that near was taken for"),
  searchLocation: coordinatesSchema.extend({ radiusMeters: z.number() }).nullable(),
  stops: z.array(z.object({
    id: z.string(),
    name: z.string(),
    coordinates: coordinatesSchema,
    routes: z.array(z.string()),
    distanceMeters: z.int().nullable(),
  })),
  nextOffset: nextOffsetSchema,
  warnings: warningsSchema,
});

export const busPositionsSchema = z.object({
  city: z.string(),
  routeFilter: z.string().nullable(),
  totalBuses: z.int(),
  buses: z.array(z.object({
    vehicleId: z.string(),
    route: z.string(),
    direction: z.string(),
    coordinates: coordinatesSchema,
    headsign: z.string().nullable(),
    deviation: z.number().nullable().describe("Minutes behind schedule; negative is early"),
    lastUpdated: z.string(),
  })),
  nextOffset: nextOffsetSchema,
  ...provenanceShape,
});

export type BusPredictions = z.infer<typeof busPredictionsSchema>;
export type BusRoutes = z.infer<typeof busRoutesSchema>;
export type BusStops = z.infer<typeof busStopsSchema>;
export type BusPositions = z.infer<typeof busPositionsSchema>;
