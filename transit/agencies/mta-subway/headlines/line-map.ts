import { splitPlain } from "../../../../domain/words/words.ts";
import { unique } from "../../../../lib/collections.ts";
import type { Directory } from "../../../places/directory.ts";
import { waysOf } from "../../../realtime/closure.ts";
import type { Direction, Line, Pattern, Station } from "../../../timetable/network.ts";

const DIRECTIONS: readonly Direction[] = [0, 1];
const DIRECTION_WORDS = new Map<string, Direction>([
  ["uptown", 0],
  ["northbound", 0],
  ["downtown", 1],
  ["southbound", 1],
]);

/** One line and its variants, as a place to look up what a headline names. */
export class LineMap {
  readonly patterns: Pattern[];
  readonly stations: Station[];

  constructor(readonly directory: Directory, readonly lines: Line[]) {
    this.patterns = lines.flatMap(({ patterns }) => patterns);
    this.stations = unique(this.patterns.flatMap(({ stations }) => stations));
  }

  /**
   * The line's records of the one complex that a name means; none if it fits none, or several.
   * The name may end in its area, and `areas` are those that its sentence is about.
   */
  find(text: string, areas: string): Station[] {
    const fits = this.candidates(text, areas);
    return unique(fits.map(({ complex }) => complex)).length === 1 ? fits : [];
  }

  candidates(text: string, areas: string): Station[] {
    const [name, area = areas] = text.split(/, (?:the )?/);
    const spelled = splitPlain(name).join(" ");
    const exact = this.stations.filter((station) => splitPlain(station.name).join(" ") === spelled);
    const fits = exact.length > 0 ? exact : this.directory.namedAmong(name, this.stations);
    const inArea = fits.filter((station) => area.includes(this.directory.areaOf(station)));
    return inArea.length > 0 ? inArea : fits;
  }

  /** Every way that the line goes from one complex to another, both ends included. */
  ways(from: Station, to: Station): { pattern: Pattern; stations: Station[] }[] {
    return waysOf(this.patterns, from, to);
  }

  /** The direction that is bound for a place, for trains at these stations. */
  direction(toward: string, at: readonly Station[]): Direction | undefined {
    const stated = DIRECTION_WORDS.get(toward);
    if (stated !== undefined) return stated;
    const place = toward.replace(/^the /i, "");
    const words = splitPlain(place);
    const isTerminal = (station: Station): boolean =>
      this.patterns.some(({ stations }) => stations.at(-1) === station) &&
      words.every((word) => splitPlain(station.name).includes(word));
    const inArea = this.stations.filter((station) => this.directory.areaOf(station) === place);
    const terminals = inArea.length > 0 ? [] : this.stations.filter(isTerminal);
    const targets = [inArea, terminals].find((some) => some.length > 0) ??
      this.directory.namedAmong(place, this.stations);
    const leadsThere = (from: Station, direction: Direction): boolean =>
      this.patterns.some((pattern) => {
        const position = pattern.direction === direction ? pattern.stations.indexOf(from) : -1;
        return position >= 0 &&
          targets.some((target) => pattern.stations.includes(target, position + 1));
      });
    const votes = at.filter((from) => !targets.includes(from))
      .flatMap((from) => DIRECTIONS.filter((direction) => leadsThere(from, direction)));
    // Inside the place itself, the trains bound for it are those that end there.
    const ending = this.patterns.filter(({ stations }) => targets.includes(stations.at(-1)!))
      .map(({ direction }) => direction);
    const agreed = unique(votes.length > 0 ? votes : ending);
    return agreed.length === 1 ? agreed[0] : undefined;
  }
}
