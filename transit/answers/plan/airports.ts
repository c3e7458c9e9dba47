import { notFound } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { splitPlain } from "../../../domain/words/words.ts";
import { unique } from "../../../lib/collections.ts";
import { isWithin, type Point } from "../../../lib/geography.ts";
import { listed } from "../../../lib/wording.ts";
import type { City } from "../../city/city.ts";
import type { Terminal } from "../../places/directory.ts";
import { stationsWithin } from "../../places/spatial-index.ts";
import type { EndWalk } from "../../routing/journey.ts";
import type { Network, Station } from "../../timetable/network.ts";
import { withAgency } from "../agencies/load-agencies.ts";
import type { QuestionContext } from "../question-context.ts";

/** A stop this near a terminal is at it. */
const AT_TERMINAL_METERS = 200;

export interface AirportEnd extends Point {
  name: string;
  /** The one that was named, or else all. */
  terminals: readonly Terminal[];
}

/** "JFK", "JFK Terminal 4" or "Terminal 4, JFK". A terminal that the airport lacks is refused. */
export function airportNamed({ local }: City, text: string): Result<AirportEnd> | undefined {
  const [, label] = /\b(?:terminal|t(?=\d))\s*(\d+|[a-e](?![a-z]))?/i.exec(text) ?? [];
  const rest = text.replace(/\b(?:terminal|t(?=\d))\s*(\d+|[a-e](?![a-z]))?/i, "");
  const airport = local.airports?.find(({ names }) =>
    names.some((name) => spelled(name) === spelled(rest))
  );
  if (!airport || airport.hasStation && rest === text) return undefined;
  const { names: [name], terminals } = airport;
  if (!label) return ok({ ...terminals.length === 1 ? terminals[0] : airport, name, terminals });
  const terminal = terminals.find((one) => one.name === `Terminal ${label.toUpperCase()}`);
  return terminal
    ? ok({ ...terminal, name: `${name} ${terminal.name}`, terminals: [terminal] })
    : notFound(
      `${name} has no Terminal ${label}. It has ${listed(terminals.map((one) => one.name))}.`,
    );
}

export function stationsAtTerminals(
  { terminals }: AirportEnd,
  networks: readonly Network[],
): Station[] {
  const near = terminals.flatMap((terminal) =>
    stationsWithin(networks, terminal, AT_TERMINAL_METERS).map(({ station }) => station)
  );
  // A link's stops are the terminals themselves, and a neighbouring one is not the one that was named.
  return unique(
    near.filter((station) =>
      station.network.dialect.isEstimate
        ? terminals.some((terminal) => isWithin(terminal, station, 1))
        : station.calls.some(({ pattern }) => pattern.line.mode === "bus")
    ),
  );
}

/** The city's links to these airports, but for a bus whose own timetable is at hand. */
export async function linksTo(
  context: QuestionContext,
  airports: readonly AirportEnd[],
  running: readonly QuestionContext[],
): Promise<QuestionContext[]> {
  if (airports.length === 0) return [];
  const links = await Promise.all(context.city.links.map((link) => withAgency(context, link)));
  const networks = running.map(({ directory }) => directory.network);
  return links.flatMap((link) => link.ok ? [link.value] : []).filter(({ directory: { network } }) =>
    airports.some((airport) =>
      stationsAtTerminals(airport, [network]).length > 0 &&
      !stationsAtTerminals(airport, networks).some(({ calls }) =>
        calls.some(({ pattern }) =>
          network.lines.some(({ shortName }) => pattern.line.shortName.startsWith(shortName))
        )
      )
    )
  );
}

/** For a question that rides one network: from its stations to the furthest terminal, after the longest wait. */
export function linksAsWalks(
  airport: AirportEnd,
  links: readonly QuestionContext[],
  network: Network,
): EndWalk[] {
  const terminals = stationsAtTerminals(airport, links.map(({ directory }) => directory.network));
  return links.flatMap(({ directory }) => directory.network.patterns).flatMap(
    ({ stations, times }) => {
      const last = stations.findLastIndex((station) => terminals.includes(station));
      return stations.slice(0, Math.max(last, 0)).flatMap((stop, at) =>
        stationsWithin([network], stop, 2 * AT_TERMINAL_METERS).map(({ station, meters }) => ({
          station,
          seconds: Math.round(meters) + times[2 * last] - times[2 * at],
        }))
      );
    },
  );
}

function spelled(text: string): string {
  return splitPlain(text).filter((word) => word !== "the" && word !== "at").join("");
}
