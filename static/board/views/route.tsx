/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { listed } from "../../../lib/wording.ts";
import type { RouteInfo } from "../../../transit/answers/route-info.ts";
import { safeColour } from "../colour.ts";
import { Bar } from "../parts/bar.tsx";
import { Badge, LineLabels } from "../parts/lines.tsx";
import { layOutStrip } from "../strip/lanes.ts";
import { StripStop } from "../strip/strip-stop.tsx";
import { view } from "../view.ts";
import { capitalised, dotted } from "../wording.ts";

export const route = view<RouteInfo>({
  tool: "get_route_info",
  mark: "service",
  topic: "About a line",
  title: ({ longName, shortName }) => longName || shortName,
  body: (route) => (
    <LineLabels.Provider
      value={[{ line: route.routeId, name: route.shortName || route.routeId, color: route.color }]}
    >
      <p class="intro">
        <Badge line={route.routeId} />
        <span>{route.description}</span>
      </p>
      <div class="route">
        <Service route={route} />
        <Stops route={route} />
      </div>
    </LineLabels.Provider>
  ),
});

function Service({ route: { service, color } }: { route: RouteInfo }): JSX.Element {
  const scale = Math.max(...service.map(({ headwayMinutes }) => headwayMinutes ?? 0));
  return (
    <section>
      <h2>How often it runs</h2>
      <ul class="periods">
        {service.map(({ period, hours, runs, headwayMinutes, terminals, expressSections }) => (
          <li key={period}>
            <p class="lead">
              <strong class="grow">{capitalised(period)}</strong>
              <strong>{runs ? headwayInWords(headwayMinutes) : "No service"}</strong>
            </p>
            <Bar scale={scale} value={headwayMinutes} colour={safeColour(color)} />
            <p class="small">{dotted(hours, runs && `ends at ${listed(terminals)}`)}</p>
            {expressSections.length > 0 && (
              <details class="small">
                <summary>Runs express</summary>
                {expressSections.join("; ")}
              </details>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function headwayInWords(minutes: number | null): string {
  return minutes ? `${minutes} min` : "A few trips";
}

function Stops({ route }: { route: RouteInfo }): JSX.Element {
  const { order, branches } = mergeBranches(route.branches.map(({ stations }) => stations));
  const strip = layOutStrip(order, branches);
  return (
    <section class="stops">
      <h2>Stations</h2>
      <ol tabIndex={0} aria-label="Stations in running order">
        {order.map(({ name }, row) => (
          <li key={row}>
            <StripStop strip={strip} row={row} name={name} colour={safeColour(route.color)} />
          </li>
        ))}
      </ol>
    </section>
  );
}

interface NamedStop {
  name: string;
}

/** One running order from branches that give only their stations' names. */
export function mergeBranches(named: string[][]): { order: NamedStop[]; branches: NamedStop[][] } {
  const order: NamedStop[] = [];
  const branches: NamedStop[][] = [];
  for (const names of named) {
    const branch: NamedStop[] = [];
    let unplaced: NamedStop[] = [];
    let passed = -1;
    for (const name of names) {
      const shared = branches.flatMap((other) => sameStops(names, branch, other))
        .find((stop) => order.indexOf(stop) > passed);
      const stop = shared ?? { name };
      branch.push(stop);
      if (shared) {
        order.splice(order.indexOf(shared), 0, ...unplaced);
        unplaced = [];
        passed = order.indexOf(shared);
      } else unplaced.push(stop);
    }
    order.push(...unplaced);
    branches.push(branch);
  }
  return { order, branches };
}

/**
 * The stops of `other` that could be the one after `soFar`. Branches that have parted may each have
 * a station of one name, so they must also go on alike, or one must come straight from shared track.
 */
function sameStops(names: string[], soFar: NamedStop[], other: NamedStop[]): NamedStop[] {
  const at = soFar.length;
  return other.filter(({ name }, index) =>
    name === names[at] && (
      other[index + 1]?.name === names[at + 1] ||
      other.includes(soFar[at - 1]) ||
      soFar.includes(other[index - 1]) ||
      at + index === 0
    )
  );
}
