// How the form shows each tool to a person. The tools' own descriptions are written for a model.
import type { Tool } from "@modelcontextprotocol/client";
import { dayLabelOf, labelOf } from "../../domain/argument-labels.ts";
import type { Schema } from "../../mcp/text-argument.ts";
import { fieldsOf } from "./question.ts";

/** Tools by who asks them. Any other is listed last. */
export const TOOL_GROUPS: Readonly<Record<string, string[]>> = {
  "Getting there": [
    "plan_trip",
    "get_station_predictions",
    "get_trip",
    "when_to_leave",
    "find_nearby",
  ],
  "How it is running": [
    "get_line_status",
    "get_incidents",
    "get_elevator_incidents",
    "get_service_history",
  ],
  "For operators": [
    "otp_briefing",
    "route_otp_summary",
    "rank_routes",
    "list_late_trips",
    "otp_breakdown",
    "otp_by_stop",
    "data_quality_report",
    "list_datasets",
  ],
};

/** Nobody types these: they come from an answer, or are refused over HTTP. */
const UNSHOWN = ["aboard", "tripRef", "offset", "format", "file"];
/** The first few arguments are the ones that most questions need. */
const ALWAYS_SHOWN = 3;
const ALSO_SHOWN = ["plan_trip.departAt", "plan_trip.arriveBy"];

const PLACE = "A station, an address or a place";
const TIME = "8am, or tomorrow 8:30";
const DATE = "2026-06-15";
const EXAMPLES: Readonly<Record<string, string | undefined>> = {
  city: "Any city, such as Boston",
  place: PLACE,
  departAt: "Now, or 8am",
  arriveBy: TIME,
  at: "Now, or 8am",
  fromTime: "7am",
  toTime: "10am",
  from_time: "7am",
  to_time: "10am",
  until: "Tomorrow",
  direction: "North, or a place ahead",
  trainNumber: "8855",
  confidence: "95%",
  dataset: "Yours, or sample-stops",
  compareFrom: DATE,
  compareTo: DATE,
  compare_from: DATE,
  compare_to: DATE,
};
const JOURNEYS = ["plan_trip", "when_to_leave", "get_trip"];

export interface FormField {
  name: string;
  schema: Schema;
  label: string;
  example?: string;
  isRequired: boolean;
  /** Outside "More options". */
  isShown: boolean;
}

export function formFieldsOf(tool: Tool): FormField[] {
  const isJourney = JOURNEYS.includes(tool.name);
  return [...fieldsOf(tool)].filter(([name]) => !UNSHOWN.includes(name)).map(
    ([name, schema], position) => {
      const isEnd = name === "from" || name === "to";
      // With no vehicle to be aboard, a journey needs both its ends.
      const isRequired = (tool.inputSchema.required?.includes(name) ?? false) ||
        tool.name === "plan_trip" && isEnd;
      return {
        name,
        schema,
        label: isJourney || tool.name === "get_incidents" ? labelOf(name) : dayLabelOf(name),
        example: isEnd
          ? isJourney ? PLACE : DATE
          : EXAMPLES[name] ?? (schema.type === "array" ? "Separated by commas" : undefined),
        isRequired,
        isShown: isRequired || position < ALWAYS_SHOWN && schema.type !== "array" ||
          ALSO_SHOWN.includes(`${tool.name}.${name}`),
      };
    },
  );
}
