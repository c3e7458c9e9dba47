import type { Question } from "./question.ts";

export interface ExampleGroup {
  heading: string;
  note: string;
  /** What the note tells the reader to type. */
  code: string;
  examples: (Question & { text: string })[];
}

export const EXAMPLE_GROUPS: ExampleGroup[] = [{
  heading: "For riders",
  note: "New York needs no key. Washington needs",
  code: "WMATA_API_KEY",
  examples: [{
    text: "When is the next train at Times Square?",
    tool: "get_station_predictions",
    values: { city: "nyc", stationName: "Times Square" },
  }, {
    text: "How do I get from Yankee Stadium to Coney Island?",
    tool: "plan_trip",
    values: { city: "nyc", from: "Yankee Stadium", to: "Coney Island" },
  }, {
    text: "Is the subway running well?",
    tool: "get_line_status",
    values: { city: "nyc" },
  }, {
    text: "Which Metro elevators are out?",
    tool: "get_elevator_incidents",
    values: { city: "dc", unitType: "ELEVATOR" },
  }],
}, {
  heading: "What really ran",
  note: "These need history:",
  code: "deno task import nyc --last 28",
  examples: [{
    text: "When must I leave Astoria to be at Union Square by 9, 95% sure?",
    tool: "when_to_leave",
    values: { city: "nyc", from: "Astoria Blvd", to: "Union Square", arriveBy: "09:00" },
  }, {
    text: "Is my 7 train usually late?",
    tool: "get_service_history",
    values: { city: "nyc", line: "7", by: "day" },
  }, {
    text: "How long is the wait at Bedford Av, hour by hour?",
    tool: "get_service_history",
    values: { city: "nyc", station: "Bedford Av", by: "hour" },
  }],
}, {
  heading: "For operators",
  note: "An invented sample answers, until you set",
  code: "OTP_TRIPS_CSV",
  examples: [{
    text: "Was Route 12 late, and by how much?",
    tool: "route_otp_summary",
    values: { route: "12" },
  }, {
    text: "Where along it is the time lost?",
    tool: "otp_by_stop",
    values: { dataset: "sample-stops", route: "12" },
  }, {
    text: "What went wrong on the last day?",
    tool: "otp_briefing",
    values: { dataset: "sample-stops" },
  }, {
    text: "Which routes are reliably the worst?",
    tool: "rank_routes",
    values: {},
  }, {
    text: "Which rows were set aside, and why?",
    tool: "data_quality_report",
    values: {},
  }],
}];
