/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { listed } from "../../../lib/wording.ts";
import type { RouteInfo } from "../../../transit/answers/route-info.ts";
import { safeColour } from "../colour.ts";
import { Bar } from "../parts/bar.tsx";
import { Badge, LineLabels } from "../parts/lines.tsx";
import { layOutStrip } from "../strip/lanes.ts";
import { mergeBranches } from "../strip/merge-branches.ts";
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
