import { z } from "zod";
import { leaveAdviceSchema, serviceHistorySchema } from "../../history/schemas.ts";
import { city, line, paging, station, text } from "../arguments.ts";
import type { Services } from "../services.ts";
import { toolsUsing } from "../tool.ts";

const tool = toolsUsing<Pick<Services, "history">>();

export const getServiceHistory = tool({
  name: "get_service_history",
  title: "What really ran",
  description:
    'Use for "is my 7 train usually late?", "was it worse this week?", "how long do I really ' +
    'wait here?" and "are its predictions right?". Measures a city\'s recorded feeds against ' +
    "like days of the four weeks before, or of any period; by=segment tells where a line is " +
    "slow. A gap in coverage is no gap in service. For an operator's own export, use " +
    "route_otp_summary.",
  openWorld: true,
  input: z.object({
    city,
    agency: text("Such as lirr; the city's first by default").optional(),
    line: line.optional(),
    station: station("Only departures from here").optional(),
    direction: text("Such as uptown, north, or a station ahead").optional(),
    from: text("First date, YYYY-MM-DD; the last 7 days by default").optional(),
    to: text("Last date").optional(),
    compareFrom: text("First date to compare with").optional(),
    compareTo: text("Last").optional(),
    days: z.enum(["weekday", "weekend"]).optional(),
    fromTime: text("Each day from, HH:MM").optional(),
    toTime: text("Each day until").optional(),
    by: serviceHistorySchema.shape.by.optional(),
    ...paging,
  }),
  output: serviceHistorySchema,
  run: async (args, { history }, work) => (await history()).service(args, work),
});

export const whenToLeaveTool = tool({
  name: "when_to_leave",
  title: "When to leave",
  description:
    'Use for "when must I leave to be there by 9, 95% sure?". Replays the journey over what ' +
    "really ran on recent like days, and gives the time, the route, each day's result and any " +
    "planned work. It needs history; for today's trains, use plan_trip with arriveBy.",
  openWorld: true,
  input: z.object({
    city,
    from: text('A station, a landmark, "latitude,longitude", or an address'),
    to: text("In the same forms"),
    arriveBy: text("Such as 2026-09-15T09:00 (local time), or 09:00 for the next"),
    confidence: z.number().min(0.5).max(0.99).describe("0.95 by default").optional(),
    stepFree: z.boolean().describe("No stairs or escalators").optional(),
  }),
  output: leaveAdviceSchema,
  run: async (args, { history }, work) => (await history()).whenToLeave(args, work),
});
