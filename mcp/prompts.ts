import { completable, type GetPromptResult, type McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { text } from "./arguments.ts";
import type { Completions } from "./completion.ts";

const GROUND_RULES =
  "Quote the tools' figures without working out new ones, and pass on their warnings.";

/** Arguments go in as JSON strings, so that whatever was typed stays a value. */
const quoted = JSON.stringify;

export function registerPrompts(server: McpServer, complete: Completions): void {
  const city = (): z.ZodString =>
    completable(text("dc, nyc or a further city's code"), complete.city);

  server.registerPrompt("service-briefing", {
    title: "Service briefing",
    description: "How a city's trains, or one line's, are running now",
    argsSchema: z.object({
      city: city(),
      lineCode: completable(text("One line"), complete.line).optional(),
    }),
  }, ({ city, lineCode }) =>
    request(
      `Brief me on ${lineCode ? `line ${quoted(lineCode)}` : "rail service"} in city ${
        quoted(city)
      }.`,
      "Call get_line_status, then get_incidents for the detail of anything that is not good.",
      "Name the stations and stretches that are closed.",
      "Lead with the worst lines and what a rider should do instead; name the good ones in one sentence.",
      "A line whose status is unknown is not a good one: say that it could not be checked.",
    ));

  server.registerPrompt("commute-planner", {
    title: "Commute planner",
    description: "The best way between two places now, with anything that could spoil it",
    argsSchema: z.object({
      city: city(),
      fromStation: completable(
        text("Where you start: a station, a landmark or an address"),
        complete.stationName,
      ),
      toStation: completable(text("Where you are going"), complete.stationName),
    }),
  }, ({ city, fromStation, toStation }) =>
    request(
      `Plan my trip in city ${quoted(city)} from ${quoted(fromStation)} to ${
        quoted(toStation)
      }, leaving now.`,
      "Call plan_trip, then get_line_status for the lines in the first itinerary.",
      "Tell me when to leave, where to walk, what to ride, where to change and when I arrive.",
      "Name any tight change, any incident on the way, and the closure behind any detour.",
      "If one of those lines is in trouble, give me the next best itinerary too.",
    ));

  server.registerPrompt("commute-check", {
    title: "Commute check",
    description:
      "When to leave to be in time, going by what really ran, and how the lines have been",
    argsSchema: z.object({
      city: city(),
      fromStation: completable(
        text("Where you start: a station, a landmark or an address"),
        complete.stationName,
      ),
      toStation: completable(text("Where you are going"), complete.stationName),
      arriveBy: text("When you must be there, such as 09:00"),
    }),
  }, ({ city, fromStation, toStation, arriveBy }) =>
    request(
      `Check my commute in city ${quoted(city)} from ${quoted(fromStation)} to ${
        quoted(toStation)
      }, arriving by ${quoted(arriveBy)}.`,
      "Call when_to_leave, then get_service_history and get_line_status for the lines of its route.",
      "Tell me when to leave, what to ride, and on how many of the past days that was in time.",
      "Then say whether those lines have been worse than usual, and name any planned work or trouble now.",
      "If there is too little history, say so, and give plan_trip's answer as the timetable's only.",
    ));

  server.registerPrompt("ride-along", {
    title: "Ride along",
    description: "Where your train is, whether you will make your change, and what to do if not",
    argsSchema: z.object({
      city: city(),
      train: text("Its number, or its line, direction and next stop"),
      toStation: completable(text("Where you are going"), complete.stationName),
    }),
  }, ({ city, train, toStation }) =>
    request(
      `I am on ${quoted(train)} in city ${quoted(city)}, going to ${quoted(toStation)}.`,
      "Find it with get_trip by its number, or else take its tripRef from get_station_predictions at its next stop; if several could be mine, ask.",
      "Call get_trip, then plan_trip with aboard set to that tripRef.",
      "Tell me where we are and how late, whether to stay on or where to get off, each change's chancePct, and likelyArrival.",
      "If a warning recommends the safer journey, lead with that one.",
      "A status of unknown is not on time. Whenever I ask again, call both again with the same tripRef.",
    ));

  server.registerPrompt("accessibility-check", {
    title: "Accessibility check",
    description: "Whether stations, and the trips between them, are step-free now",
    argsSchema: z.object({
      stationNames: completable(text("Stations, separated by commas"), complete.stationNames),
      city: completable(text("dc by default"), complete.city).optional(),
    }),
  }, ({ stationNames, city }) =>
    request(
      `Check step-free access in city ${quoted(city || "dc")} at these stations: ` +
        `${quoted(stationNames.split(",").map((name) => name.trim()).filter(Boolean))}.`,
      "Call get_elevator_incidents for each, with unitType ELEVATOR and when set to all.",
      "With two or more stations, call plan_trip with stepFree from each to the next.",
      "Where one cannot be used, call find_nearby and name the nearest that is step-free.",
      "Never call a station accessible just because it has no outage listed.",
    ));

  server.registerPrompt("otp-standup", {
    title: "On-time stand-up",
    description: "A defensible summary of on-time performance for the morning meeting",
    argsSchema: z.object({
      route: completable(text("One route; the whole network by default"), complete.route)
        .optional(),
      dataset: text("An id from list_datasets; the operator's trips by default").optional(),
    }),
  }, ({ route, dataset }) =>
    request(
      `Prepare my stand-up on the on-time performance of ${
        route ? `route ${quoted(route)}` : "the whole network"
      }${dataset ? `, passing dataset ${quoted(dataset)} to every tool` : ""}.`,
      `Call route_otp_summary, ${
        route ? "otp_breakdown by day" : "rank_routes"
      }, list_late_trips and data_quality_report.`,
      "If list_datasets says that the dataset has stops, call otp_by_stop for the route, or the worst one, and say where it loses its time.",
      "If the data is the invented sample, say that first.",
      "Give the headline with its rule, period and sample size, then the worst trips, then what was set aside and why.",
      "End with any question in policy_notes that is mine to decide.",
    ));

  server.registerPrompt("morning-briefing", {
    title: "Morning briefing",
    description: "What was out of the ordinary on the last day with data",
    argsSchema: z.object({
      dataset: text("An id from list_datasets; the operator's trips by default").optional(),
      route: completable(text("One route; the whole network by default"), complete.route)
        .optional(),
    }),
  }, ({ dataset, route }) =>
    request(
      `Brief me on the last day's service${route ? ` of route ${quoted(route)}` : ""}${
        dataset ? `, passing dataset ${quoted(dataset)} to every tool` : ""
      }.`,
      "Call otp_briefing, then make the evidence call of each of its first three findings.",
      "If the data is the invented sample, say that first.",
      "Give the day against the usual in one sentence, then the findings in their order. If there are none, say that it was an ordinary day.",
    ));
}

function request(...sentences: string[]): GetPromptResult {
  return {
    messages: [{
      role: "user",
      content: { type: "text", text: [...sentences, GROUND_RULES].join(" ") },
    }],
  };
}
