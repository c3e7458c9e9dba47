import { z } from "zod";
import { incidents, incidentsSchema } from "../../transit/answers/incidents.ts";
import { outages, outagesSchema, unitTypeSchema } from "../../transit/answers/outages.ts";
import { city, line, modes, paging, station, text, when } from "../arguments.ts";
import { cityTool } from "./transit-tool.ts";

export const getIncidents = cityTool({
  name: "get_incidents",
  title: "Delays and planned work",
  description:
    'Use for "any delays?" and for planned work: the agency\'s own notices, worst first. For a ' +
    "weekend or other dates, give from and until. An empty list means only that nothing is " +
    "announced; get_line_status also measures what is not. Elevators are in " +
    "get_elevator_incidents.",
  input: z.object({
    city,
    line: line.optional(),
    station: station("Only notices for this station or its lines").optional(),
    when,
    mode: z.enum(["rail", "bus"]).describe(
      "rail by default; bus is for dc, and line is then a bus route",
    ).optional(),
    modes,
    from: text("Only notices in effect on or after this local date or time, such as 2026-09-19")
      .optional(),
    until: text("Only notices in effect on or before this local date or time").optional(),
    ...paging,
  }),
  output: incidentsSchema,
  answer: incidents,
});

export const getElevatorIncidents = cityTool({
  name: "get_elevator_incidents",
  title: "Elevator and escalator outages",
  description: 'Use for "do the elevators work?" in Washington or New York, at one station or ' +
    "everywhere. No outage does not mean that a station has an elevator: for that, and for " +
    "outages along a journey, use plan_trip with stepFree.",
  input: z.object({
    city,
    station: station("Only this station").optional(),
    unitType: unitTypeSchema.describe("Both by default").optional(),
    when,
    ...paging,
  }),
  output: outagesSchema,
  answer: outages,
});
