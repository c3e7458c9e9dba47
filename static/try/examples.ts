import { addressOf, type Question } from "./question.ts";

export interface ExampleGroup {
  heading: string;
  note: string;
  /** What the note tells the reader to type. */
  code: string;
  examples: (Question & { text: string })[];
}

export const EXAMPLE_GROUPS: ExampleGroup[] = [{
  heading: "For riders",
  note: "Most cities need no key. Washington needs",
  code: "WMATA_API_KEY",
  examples: [{
    text: "When is the next train at Times Square?",
    tool: "get_station_predictions",
    values: { city: "New York", stationName: "Times Square" },
  }, {
    text: "How do I get from Yankee Stadium to Coney Island?",
    tool: "plan_trip",
    values: { city: "New York", from: "Yankee Stadium", to: "Coney Island" },
  }, {
    text: "Is the subway running well?",
    tool: "get_line_status",
    values: { city: "New York" },
  }, {
    text: "Which Metro elevators are out?",
    tool: "get_elevator_incidents",
    values: { city: "Washington", unitType: "ELEVATOR" },
  }],
}, {
  heading: "What really ran",
  note: "The subway's past is fetched when first asked about. For any other, set",
  code: "RECORD_CITIES",
  examples: [{
    text: "When must I leave Astoria to be at Union Square by 9, 95% sure?",
    tool: "when_to_leave",
    values: { city: "New York", from: "Astoria Blvd", to: "Union Square", arriveBy: "9am" },
  }, {
    text: "Is my 7 train usually late?",
    tool: "get_service_history",
    values: { city: "New York", line: "7", by: "day" },
  }, {
    text: "How long is the wait at Bedford Av, hour by hour?",
    tool: "get_service_history",
    values: { city: "New York", station: "Bedford Av", by: "hour" },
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

export function isExample(question: Question): boolean {
  return EXAMPLE_GROUPS.some(({ examples }) =>
    examples.some((one) => addressOf(one) === addressOf(question))
  );
}
