import { unique } from "../../../lib/collections.ts";
import { nextDeparture } from "../../timetable/dated-trips.ts";
import type { QuestionContext } from "../question-context.ts";
import { vehicleWords } from "../vehicle-words.ts";
import type { BoardScope } from "./arrivals.ts";

export function whyEmpty(
  { directory, now }: QuestionContext,
  { stations, lines: asked, isFiltered, at }: BoardScope,
  direction: string | undefined,
  isClosed: boolean,
): string {
  const { network, lines } = directory;
  const [{ name, zone }] = stations;
  const wanted = directory.linesCallingAt(stations).filter((line) => asked.includes(line));
  if (wanted.length === 0 && isFiltered) {
    const regular = unique(stations.flatMap((station) => directory.regularLines(station)));
    return `The ${lines.spoken(asked)} does not normally stop at ${name}, which is served by ${
      lines.spoken(regular)
    }.`;
  }
  const none = `No ${isFiltered ? `${lines.spoken(asked)} ` : ""}${
    vehicleWords(wanted).many
  } are listed at ${name}`;
  if (direction) return `${none} for the direction '${direction}'. Check get_incidents.`;
  if (isClosed) return `${none}.`;
  const next = nextDeparture(network, stations, wanted, at ?? now);
  if (!next) return `${none}, and the timetable has none in the coming week.`;
  const { line, stations: calls } = next.datedTrip.pattern;
  return `${none}. The timetable's next is the ${lines.nameOf(line)} to ${calls.at(-1)!.name} at ` +
    `${zone.format(next.time)}; check get_incidents before counting on it.`;
}
