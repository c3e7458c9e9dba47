/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren } from "preact";
import { counted } from "../../../lib/wording.ts";
import type { Nearby } from "../../../transit/answers/nearby.ts";
import type {
  AllStations,
  LineStations,
  StationRecord,
  StationSearch,
} from "../../../transit/answers/stations.ts";
import type { LineLabel } from "../../../transit/places/line-directory.ts";
import { Explorer } from "../map/explorer.tsx";
import type { Place } from "../map/place.ts";
import { Minutes } from "../parts/figures.tsx";
import { Badges, fullName, lookOf } from "../parts/lines.tsx";
import { Paged } from "../parts/lists.tsx";
import { Message } from "../parts/message.tsx";
import { isTerminal, layOutStrip } from "../strip/lanes.ts";
import { StripStop } from "../strip/strip-stop.tsx";
import { view } from "../view.ts";
import { dotted, figure } from "../wording.ts";

export const stationSearch = view<StationSearch>({
  tool: "search_stations",
  mark: "results",
  topic: "Station search",
  title: ({ query }) => `“${query}”`,
  body({ results, lineLabels }) {
    if (results.length === 0) {
      return (
        <Message icon="search" title="No station matches">
          Try part of its name, or a landmark near it.
        </Message>
      );
    }
    const places = results.map((station) => ({
      ...placeOf(station, lineLabels),
      weight: 0,
      row: stationRow(station, station.address?.street ?? undefined),
    }));
    return <Explorer label="Stations, best match first" places={places} />;
  },
});

export const allStations = view<AllStations>({
  tool: "get_all_stations",
  mark: "totalStations",
  pages: "stations",
  topic: "Network",
  title: ({ totalStations }) => counted(totalStations, "station"),
  body({ stations, totalStations, nextOffset, lineLabels }) {
    const places = stations.map((station) => ({
      ...placeOf(station, lineLabels),
      row: stationRow(station),
    }))
      .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    return (
      <Paged
        shown={stations.length}
        total={totalStations}
        nextOffset={nextOffset}
        empty={<Message icon="search" title="No station is listed" />}
      >
        <Explorer label="Stations" places={places} total={totalStations} />
      </Paged>
    );
  },
});

export const lineStations = view<LineStations>({
  tool: "get_stations_by_line",
  mark: ["line", "stations"],
  topic: "Stations on a line",
  title: ({ line, lineLabels, stations }) =>
    `${fullName(lookOf(line, lineLabels))} line: ${counted(stations.length, "station")}`,
  body({ line, stations, branches, lineLabels }) {
    const { colour } = lookOf(line, lineLabels);
    const paths = branches.map(({ stationIds }) =>
      stations.filter(({ id }) => stationIds.includes(id))
    );
    const strip = layOutStrip(stations, paths);
    const places = stations.map((station, row) => ({
      ...placeOf(station, lineLabels),
      ...isTerminal(strip.rows[row]) && { weight: Number.MAX_SAFE_INTEGER },
      colour,
      row: (
        <StripStop strip={strip} row={row} name={station.name} colour={colour}>
          <Badges lines={station.lines.filter((other) => other !== line)} />
        </StripStop>
      ),
    }));
    const routes = paths.map((path) => ({ points: path.map((stop) => stop.coordinates), colour }));
    return <Explorer label="Stations in running order" places={places} routes={routes} />;
  },
});

export const nearby = view<Nearby>({
  tool: "find_nearby",
  mark: "origin",
  topic: "Stations nearby",
  filters: ["radiusMeters", "modes"],
  title: ({ origin }) => `Walking from ${origin.name ?? `${origin.lat}, ${origin.lon}`}`,
  body({ origin, at, stations, lineLabels }) {
    if (stations.length === 0 && !at) {
      return (
        <Message icon="walk" title="No station is that near">
          Ask again with a wider radius.
        </Message>
      );
    }
    const places = stations.map((station) => ({
      ...placeOf(station, lineLabels),
      row: stationRow(
        station,
        dotted(figure(station.distanceMeters, " m"), access(station.stepFree)),
        <Minutes value={station.walkMinutes} />,
      ),
    }));
    const here = at ? [{ ...placeOf(at, lineLabels), row: stationRow(at, "At this place") }] : [];
    return (
      <Explorer label="Stations, nearest first" places={[...here, ...places]} origin={origin} />
    );
  },
});

function access(stepFree: boolean | null): string {
  if (stepFree === null) return "Access unknown";
  return stepFree ? "Step-free" : "Not step-free";
}

function placeOf(
  { id, name, coordinates, lines }: StationRecord,
  labels: LineLabel[],
): Omit<Place, "row"> {
  const looks = lines.map((line) => lookOf(line, labels));
  return {
    id,
    name,
    ...coordinates,
    lines: looks.flatMap((look) => [look.name, fullName(look)]),
    colour: looks.at(0)?.colour,
    weight: lines.length,
    onward: {
      label: `Departures from ${name}`,
      tool: "get_station_predictions",
      args: { stationName: id },
    },
  };
}

function stationRow(
  { name, lines }: StationRecord,
  detail?: string,
  aside?: ComponentChildren,
): ComponentChildren {
  return (
    <div class="place-row">
      <div class="grow">
        <p class="lead">
          <strong>{name}</strong>
          <Badges lines={lines} />
        </p>
        {detail && <p class="small">{detail}</p>}
      </div>
      {aside}
    </div>
  );
}
