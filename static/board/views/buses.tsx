/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { counted } from "../../../lib/wording.ts";
import type { BusPositions, BusRoutes, BusStops } from "../../../transit/answers/buses/schemas.ts";
import { Explorer } from "../map/explorer.tsx";
import type { Place } from "../map/place.ts";
import { Badge, Badges } from "../parts/lines.tsx";
import { Folded, Paged } from "../parts/lists.tsx";
import { Message } from "../parts/message.tsx";
import { Tag } from "../parts/tag.tsx";
import { view } from "../view.ts";
import { dotted, figure, inWords, timeOf } from "../wording.ts";

export const busRoutes = view<BusRoutes>({
  tool: "get_bus_routes",
  mark: "totalRoutes",
  pages: "routes",
  topic: "Bus routes",
  filters: ["query"],
  title: ({ totalRoutes }) => counted(totalRoutes, "route"),
  body: ({ routes, totalRoutes, nextOffset }) => (
    <Paged
      shown={routes.length}
      total={totalRoutes}
      nextOffset={nextOffset}
      empty={
        <Message icon="search" title="No route matches">Try a street or a destination.</Message>
      }
    >
      <Folded items={routes} first={10}>
        {(shown) => (
          <ul class="rows bus-routes">
            {shown.map(({ id, name, description }) => (
              <li key={id}>
                <Badge line={id} />
                <div class="grow">
                  <strong>{name}</strong>
                  <p class="small">{description}</p>
                </div>
              </li>
            ))}
          </ul>
        )}
      </Folded>
    </Paged>
  ),
});

export const busStops = view<BusStops>({
  tool: "get_bus_stops",
  mark: "totalStops",
  pages: "stops",
  topic: "Bus stops",
  filters: ["near"],
  named: ({ nearName }) => nearName ? { near: nearName } : undefined,
  title: ({ totalStops, searchLocation }) =>
    counted(totalStops, "stop") +
    (searchLocation ? ` within ${figure(searchLocation.radiusMeters, " m")}` : ""),
  body: ({ stops, totalStops, nextOffset, searchLocation }) => (
    <Paged
      shown={stops.length}
      total={totalStops}
      nextOffset={nextOffset}
      empty={
        <Message icon="walk" title="No stop is that near">Ask again with a wider radius.</Message>
      }
    >
      <Explorer
        label="Stops"
        total={totalStops}
        places={stops.map(stopPlace)}
        origin={searchLocation ?? undefined}
      />
    </Paged>
  ),
});

export const busPositions = view<BusPositions>({
  tool: "get_bus_positions",
  mark: "totalBuses",
  pages: "buses",
  topic: "Where the buses are",
  title: ({ totalBuses, routeFilter }) =>
    `${figure(totalBuses)} ${totalBuses === 1 ? "bus" : "buses"} reporting${
      routeFilter ? ` on ${routeFilter}` : ""
    }`,
  body: ({ buses, totalBuses, nextOffset, routeFilter }) => (
    <Paged
      shown={buses.length}
      total={totalBuses}
      nextOffset={nextOffset}
      empty={<Message icon="clock" title="No bus is reporting its position" />}
    >
      <Explorer
        label="Buses"
        total={totalBuses}
        places={buses.map((bus) => busPlace(bus, routeFilter !== null))}
      />
    </Paged>
  ),
});

function stopPlace(
  { id, name, coordinates, routes, distanceMeters }: BusStops["stops"][number],
): Place {
  const row = (
    <div class="place-row">
      <div class="grow">
        <strong>{name}</strong>
        <p class="small">
          {dotted(`Stop ${id}`, distanceMeters !== null && figure(distanceMeters, " m"))}
        </p>
        <Badges lines={routes} />
      </div>
    </div>
  );
  const onward = {
    label: `Next buses at ${name}`,
    tool: "get_bus_predictions",
    args: { stopId: id },
  };
  return { id, name, ...coordinates, lines: routes, row, onward };
}

function busPlace(bus: BusPositions["buses"][number], isOneRoute: boolean): Place {
  const row = (
    <div class="place-row">
      <Badge line={bus.route} />
      <div class="grow">
        <p class="lead">
          <strong class="grow">{bus.headsign ?? "No destination shown"}</strong>
          {bus.deviation !== null && <Tag>{punctuality(bus.deviation)}</Tag>}
        </p>
        <p class="small">
          {dotted(
            `Bus ${bus.vehicleId}`,
            inWords(bus.direction),
            `seen ${timeOf(bus.lastUpdated)}`,
          )}
        </p>
      </div>
    </div>
  );
  const name = dotted(isOneRoute ? inWords(bus.direction) : bus.route, bus.vehicleId);
  return { id: bus.vehicleId, name, ...bus.coordinates, lines: [bus.route], row };
}

function punctuality(minutesLate: number): string {
  if (minutesLate === 0) return "On time";
  return `${Math.abs(minutesLate)} min ${minutesLate > 0 ? "late" : "early"}`;
}
