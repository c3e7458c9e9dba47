import { z } from "zod";
import { findNearby, nearbySchema } from "../../transit/nearby.ts";
import { city, latitude, longitude, radius, station } from "../arguments.ts";
import { cityTool } from "./transit-tool.ts";

export const findNearbyTool = cityTool({
  name: "find_nearby",
  title: "Stations nearby",
  description:
    'Use for "what can I walk to?" and "which station is nearest?", from a station, a landmark or ' +
    "coordinates. Nearest first, with straight-line distance, walking time and step-free access.",
  input: z.object({
    city,
    place: station("A station or landmark").optional(),
    latitude: latitude.optional(),
    longitude: longitude.optional(),
    radiusMeters: radius("800 by default"),
  }),
  output: nearbySchema,
  answer: findNearby,
});
