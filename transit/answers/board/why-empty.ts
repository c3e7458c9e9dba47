import { either, forModel, say, timeWords, type Words } from "../../../domain/message.ts";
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
): Words {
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
  if (direction) {
    return say`${none} for the direction '${direction}'.${forModel(" Check get_incidents.")}`;
  }
  if (isClosed) return `${none}.`;
  const next = nextDeparture(network, stations, wanted, at ?? now);
  if (!next) return `${none}, and the timetable has none in the coming week.`;
  const { line, stations: calls } = next.datedTrip.pattern;
  const way = `${lines.nameOf(line)} to ${calls.at(-1)!.name}`;
  const notices = either("get_incidents", "the agency's notices");
  return say`${none}. The timetable's next is the ${way} at ${
    timeWords(zone, next.time)
  }; check ${notices} before counting on it.`;
}
