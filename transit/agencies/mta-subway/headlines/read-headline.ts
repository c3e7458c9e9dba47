import type { Directory } from "../../../places/directory.ts";
import { type Closure, platformsOf, stretchBetween } from "../../../realtime/closure.ts";
import type { Meaning } from "../../../realtime/notices.ts";
import type { Line, Station } from "../../../timetable/network.ts";
import { mayClose, readSentence, type Sentence, type Subject } from "./grammar.ts";
import { LineMap } from "./line-map.ts";
import { bypassOf } from "./reroutes.ts";

/** No real headline has a sentence this long, and the forms should not be tried on one. */
const LONGEST_SENTENCE = 400;
/** A full stop ends a sentence, but for those of "St." and its like. */
const SENTENCE_END = /(?<=[^.]{4}[a-z\]\d]|Av|St|Sq|Rd)\. (?=[A-Z[])/;

export interface Headline {
  lines: string[];
  /** The lines that the notice's selectors name. */
  about: readonly Line[];
  /** Whether the notice is typed as a change of service. */
  isChange: boolean;
  /** Whether its periods are each a few hours, and so already say which part of the day. */
  isTimed: boolean;
}

/** The closures that a headline states. A sentence is taken whole or not at all: nothing is guessed. */
export function readHeadline(headline: Headline, directory: Directory): Meaning {
  const closures: Closure[] = [];
  let isUnclear = false;
  let areas = "";
  for (const text of headline.lines.flatMap((line) => line.split(SENTENCE_END))) {
    const sentence = text.length > LONGEST_SENTENCE ? undefined : readSentence(text);
    areas = sentence?.areas || areas;
    const stated = sentence && closuresOf({ ...sentence, areas }, headline.about, directory);
    const hours = headline.isTimed ? undefined : sentence?.hours;
    if (stated) closures.push(...stated.map((closure) => ({ ...closure, hours })));
    else isUnclear ||= sentence !== undefined || mayClose(text, headline.isChange);
  }
  return { closures, isUnclear };
}

function closuresOf(
  sentence: Sentence,
  about: readonly Line[],
  directory: Directory,
): Closure[] | undefined {
  const perLine = sentence.subjects.flatMap((subject) =>
    subject.lineIds.map((id) => {
      const map = mapOf(id, about, directory);
      const lines = subject.isLocalOnly ? map?.lines.slice(0, 1) : map?.lines;
      return map &&
        closuresOnLine(sentence, subject, map)?.map((closure) => ({ ...closure, lines: lines! }));
    })
  );
  return perLine.every((closures) => closures !== undefined) ? perLine.flat() : undefined;
}

/** "[S]" is whichever shuttle the notice's selectors name. */
function mapOf(token: string, about: readonly Line[], directory: Directory): LineMap | undefined {
  const line = directory.network.linesById.get(token) ??
    about.find(({ shortName }) => shortName === token);
  return line && new LineMap(directory, directory.lines.withVariants(line));
}

function closuresOnLine(
  { claim, areas }: Sentence,
  { toward }: Subject,
  map: LineMap,
): Omit<Closure, "lines">[] | undefined {
  /** Adds the subject's direction, as it is for trains at these stations. */
  const directed = (
    at: Station[],
    where: Omit<Closure, "lines">,
  ): Omit<Closure, "lines">[] | undefined => {
    const direction = toward === undefined ? undefined : map.direction(toward, at);
    return toward !== undefined && direction === undefined ? undefined : [{ ...where, direction }];
  };
  switch (claim.kind) {
    case "suspended":
      return directed([], {});
    case "skips": {
      const stations = findAll(claim.stations, map, areas);
      return stations && directed(stations, { platforms: platformsOf(stations) });
    }
    case "cut": {
      const stretch = findStretch(claim.between, map, areas);
      return stretch && directed(stretch, { stretch: new Set(stretch) });
    }
    case "no_branch": {
      const ends = map.find(claim.end, areas);
      const others = map.patterns.filter(({ stations }) =>
        !ends.some((end) => stations.includes(end))
      );
      const branch = map.stations.filter((station) =>
        !others.some(({ stations }) => stations.includes(station))
      );
      return ends.length > 0 && others.length > 0
        ? directed(branch, { platforms: platformsOf(branch) })
        : undefined;
    }
    case "ends_early": {
      const ends = map.find(claim.at, areas);
      const direction = toward === undefined ? undefined : map.direction(toward, ends);
      if (ends.length === 0 || direction === undefined) return undefined;
      const beyond = map.patterns.filter((pattern) => pattern.direction === direction).flatMap((
        { stations },
      ) =>
        ends.flatMap((end) => stations.includes(end) ? stations.slice(stations.indexOf(end)) : [])
      );
      return [{ stretch: new Set(beyond), direction }];
    }
    case "bypasses": {
      const token = /\[(\w+)\]/.exec(claim.via ?? "")?.[1];
      const via = token ? mapOf(token, [], map.directory) : undefined;
      const bypass = token && !via ? undefined : bypassOf(claim, map, via, toward);
      const also = claim.alsoSkips ? findAll(claim.alsoSkips, map, areas) : [];
      if (!bypass || !also) return undefined;
      return [{ direction: bypass.direction, platforms: platformsOf([...bypass.missed, ...also]) }];
    }
  }
}

/** "A, B and C", where each must be found. */
function findAll(list: string, map: LineMap, areas: string): Station[] | undefined {
  const areaNames = new Set(map.stations.map((station) => map.directory.areaOf(station)));
  const names: string[] = [];
  for (const item of list.split(/,? (?:and|or) |, /)) {
    if (names.length > 0 && areaNames.has(item.replace(/^the /, ""))) {
      names.push(`${names.pop()}, ${item}`);
    } else names.push(item);
  }
  const found = names.map((name) => map.find(name, areas));
  return found.every((records) => records.length > 0) ? found.flat() : undefined;
}

/** "X and Y" or "X to Y": every station on any of the line's ways between them. */
function findStretch(text: string, map: LineMap, areas: string): Station[] | undefined {
  const ends = text.split(/,? (?:and|to) /).map((name) => map.find(name, areas).at(0));
  const [first, second] = ends;
  if (ends.length !== 2 || !first || !second) return undefined;
  const stretch = stretchBetween(map.patterns, first, second);
  return stretch.length > 0 ? stretch : undefined;
}
