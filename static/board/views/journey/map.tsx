/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
// @ts-types="@types/mapbox__polyline"
import polyline from "@mapbox/polyline";
import { isPlaced, type Point } from "../../../../lib/geography.ts";
import type { Leg } from "../../../../transit/answers/plan/legs.ts";
import { PlaceMap } from "../../map/place-map.tsx";
import type { Place } from "../../map/place.ts";
import { LineLabels, lookOf } from "../../parts/lines.tsx";
import { dotted } from "../../wording.ts";

/** Rides in their lines' colours, and walks along their streets. The timeline beside it says the same in words. */
export function JourneyMap({ legs }: { legs: Leg[] }): JSX.Element | null {
  const labels = useContext(LineLabels);
  const colourOf = ({ line }: Leg): string | undefined => lookOf(line, labels).colour;
  const ends = legs.flatMap((leg, at) =>
    [leg.from, leg.to].flatMap(({ id, name, coordinates }, side): Place[] => {
      const isEnd = side === 0 ? at === 0 : at === legs.length - 1;
      const isShown = (isEnd || leg.mode === "ride") && isPlaced(coordinates);
      return isShown
        ? [{
          ...coordinates,
          id,
          name,
          lines: [],
          colour: colourOf(leg) ?? "var(--ink)",
          weight: +isEnd,
          row: null,
        }]
        : [];
    })
  );
  if (ends.length < 2) return null;
  const routes = legs.map((leg) => ({
    points: pointsOf(leg),
    colour: colourOf(leg),
    isWalk: leg.mode === "walk",
  }));
  const followsStreets = legs.some(({ mode, path }) => mode === "walk" && path);
  return (
    <div class="journey-map">
      <PlaceMap
        label="Map of the journey"
        places={ends}
        matches={ends}
        routes={routes}
        onChoose={() => {}}
      />
      <p class="small">
        {dotted(
          legs.some(({ mode }) => mode === "ride") && "Rides are drawn from stop to stop",
          followsStreets && "Streets © OpenStreetMap contributors",
        )}
      </p>
    </div>
  );
}

/** A walk along the streets begins and ends at a station's entrances, and is joined to its platforms. */
function pointsOf({ from, to, path }: Leg): Point[] {
  const way = polyline.decode(path ?? "").map(([lat, lon]) => ({ lat, lon }));
  return [from.coordinates, ...way, to.coordinates].filter(isPlaced);
}
