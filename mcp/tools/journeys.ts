import { z } from "zod";
import { findNearby, nearbySchema } from "../../transit/answers/nearby.ts";
import { planTrip, tripPlanSchema } from "../../transit/answers/plan/plan.ts";
import { lineStatus, serviceStatusSchema } from "../../transit/answers/status/line-status.ts";
import { getTrip, tripSchema } from "../../transit/answers/trip/trip.ts";
import { city, latitude, line, longitude, modes, radius, station, text } from "../arguments.ts";
import { cityTool } from "./transit-tool.ts";

export const planTripTool = cityTool({
  name: "plan_trip",
  title: "Plan a trip",
  description:
    'Use for "how do I get there?", "when is the last train?", and with aboard for "will I ' +
    'make my connection?" and "should I get off?". Gives up to three itineraries, door to ' +
    "door over all the city's agencies, on what is really running and off closed track, with " +
    "fares, notices, elevator outages and, with history, odds. To be sure of a deadline, use " +
    "when_to_leave.",
  input: z.object({
    city,
    from: text(
      'Where it starts: a station, an address, a corner, a named place, or "latitude,longitude"',
    ).optional(),
    aboard: text("In place of from: the tripRef of the vehicle that the rider is on now")
      .optional(),
    to: text("Where it ends, in the same forms"),
    departAt: text(
      "When to leave, such as 2026-09-15T08:30 (local time) or tomorrow 8am; now by default",
    )
      .optional(),
    arriveBy: text("When to arrive by, in place of departAt").optional(),
    stepFree: z.boolean().describe("Use only platforms that can be reached without stairs")
      .optional(),
    maxTransfers: z.int().min(0).max(10).describe("4 by default").optional(),
    modes,
    avoidLines: z.array(line).max(20).optional(),
    via: station("A station to go through").optional(),
    maxWalkMeters: z.number().min(0).max(5000).describe(
      "For any one walk; 1400 of street by default",
    )
      .optional(),
    minChangeMinutes: z.number().min(0).max(60).describe("The least time to allow for a change")
      .optional(),
    last: z.boolean().describe("The last journey to leave before 03:30 on the night after departAt")
      .optional(),
  }),
  output: tripPlanSchema,
  answer: planTrip,
});

export const getTripTool = cityTool({
  name: "get_trip",
  title: "Follow a train or bus",
  description:
    'Use for "where is my train?", "how late is the 8855?" and "when do we get in?". Gives one vehicle\'s ' +
    "position, delay and stops ahead. For whether to stay on or get off, use plan_trip with aboard.",
  input: z.object({
    city,
    tripRef: text("From a row of get_station_predictions, or a leg of plan_trip").optional(),
    trainNumber: text("In place of tripRef, such as 8855").optional(),
    agency: text("Whose train number it is").optional(),
    to: station("The last stop to list").optional(),
  }),
  output: tripSchema,
  answer: getTrip,
});

export const findNearbyTool = cityTool({
  name: "find_nearby",
  title: "Stations nearby",
  description:
    'Use for "what can I walk to?" and "which station is nearest?", from any place. Nearest ' +
    "first, with the walk and step-free access. For a station by its name, use " +
    "search_stations.",
  input: z.object({
    city,
    place: station("A station, an address or a named place").optional(),
    latitude: latitude.optional(),
    longitude: longitude.optional(),
    radiusMeters: radius("800 by default"),
    modes,
  }),
  output: nearbySchema,
  answer: findNearby,
});

export const getLineStatus = cityTool({
  name: "get_line_status",
  title: "How the lines are running",
  description:
    'Use for "is my line running well now?" and to compare cities. Measures headways and ' +
    "stalled trains and adds the notices, so it shows trouble that nobody announced. unknown " +
    "means no data, not good service. For the notices in full, use get_incidents; for the " +
    "past, get_service_history.",
  input: z.object({ city, line: line.optional(), modes }),
  output: serviceStatusSchema,
  answer: lineStatus,
});
