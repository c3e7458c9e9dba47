/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../../lib/wording.ts";
import type { Itinerary } from "../../../../transit/answers/plan/itinerary.ts";
import type { Leg } from "../../../../transit/answers/plan/legs.ts";
import { GoOn } from "../../parts/go-on.tsx";
import { Icon } from "../../parts/icon.tsx";
import { Badge, useLineLook } from "../../parts/lines.tsx";
import { Lateness, Tag } from "../../parts/tag.tsx";
import { TrackSign } from "../../parts/track.tsx";
import {
  capitalised,
  dotted,
  figure,
  minutesBetween,
  priceOf,
  timeOf,
  vehicleName,
} from "../../wording.ts";

/** Not the tool's `minutes`, which is rounded up and so may be one more than the times beside it. */
export function minutesOf({ departure, arrival }: Leg): number {
  return minutesBetween(departure, arrival);
}

export function Timeline({ itinerary: { legs, fare } }: { itinerary: Itinerary }): JSX.Element {
  /** An agency's fare stands on its first ride, and covers its others. */
  function fareOn(leg: Leg): string | undefined {
    const part = fare?.parts?.find(({ agency }) => agency === leg.agency);
    if (!fare || !part) return undefined;
    const isFirst = legs.find(({ agency }) => agency === leg.agency) === leg;
    return isFirst && part.amount > 0 ? priceOf(part.amount, fare.currency) : "No further fare";
  }
  return (
    <ol class="timeline">
      {legs.map((leg, at) => {
        const props = { leg, before: legs[at - 1], isLast: at === legs.length - 1 };
        return leg.mode === "ride"
          ? <Ride key={at} {...props} fare={fareOn(leg)} />
          : <Walk key={at} {...props} />;
      })}
    </ol>
  );
}

interface LegProps {
  leg: Leg;
  before?: Leg;
  isLast: boolean;
}

function Ride({ leg, before, fare }: LegProps & { fare?: string }): JSX.Element {
  const { colour } = useLineLook(leg.line);
  return (
    <>
      {before && <Change leg={leg} before={before} />}
      <li class="ride" style={{ "--line": colour }}>
        <Call at={leg.departure} place={leg.from.name} />
        <div class="along">
          <p class="lead">
            {leg.line && <Badge line={leg.line} />}{" "}
            <span class="grow">{leg.headsign && `to ${leg.headsign}`}</span>
            <Lateness minutes={leg.delayMinutes} />
            <TrackSign of={leg} />
          </p>
          <p class="small">
            {dotted(
              vehicleName(leg) ??
                (leg.agencyName && capitalised(leg.agencyName.replace(/^the /, ""))),
              lengthOf(minutesOf(leg)),
              counted(leg.stops, "stop"),
              fare,
              progressOf(leg),
            )}
          </p>
          {leg.tracked && leg.tripRef && (
            <GoOn
              tool="get_trip"
              args={{ tripRef: leg.tripRef, to: leg.to.id }}
              about={`from ${leg.from.name}`}
            >
              Follow it
            </GoOn>
          )}
        </div>
        <Call at={leg.arrival} place={leg.to.name} />
      </li>
    </>
  );
}

function progressOf({ tracked, estimated, delayMinutes }: Leg): string {
  if (tracked) return "Under way";
  if (estimated) return "Estimated, with the wait";
  return typeof delayMinutes === "number" ? "Yet to set off" : "Planned time, not tracked";
}

/** What happens between the leg before and boarding, where there is anything to say. */
function Change({ leg, before }: { leg: Leg; before: Leg }): JSX.Element | null {
  const wait = minutesBetween(before.arrival, leg.departure);
  const isAfterWalk = before.mode === "walk";
  if (isAfterWalk && wait === 0 && !leg.tight && !leg.chancePct) return null;
  const words = isAfterWalk ? `Wait ${lengthOf(wait)}` : `Change, ${lengthOf(wait)}`;
  return (
    <li class="walk">
      <p class="along lead small">
        {leg.staysAboard ? <Tag tone="good" icon="check">Stay aboard</Tag> : words}
        <ChangeRisk leg={leg} isAlwaysShown />
      </p>
      {leg.ifMissed && (
        <p class="along small">
          {`If you miss it: ${timeOf(leg.ifMissed.departure)}, arriving ${
            timeOf(leg.ifMissed.arrival)
          }`}
        </p>
      )}
    </li>
  );
}

export const GOOD_CHANCE_PCT = 80;

/** History's odds where there are any, and otherwise the timetable's word. */
export function ChangeRisk(
  { leg: { chancePct, tight }, isAlwaysShown }: { leg: Leg; isAlwaysShown?: boolean },
): JSX.Element | null {
  if (typeof chancePct !== "number") {
    return tight ? <Tag tone="warn" icon="clock">Tight change</Tag> : null;
  }
  const isGood = chancePct >= GOOD_CHANCE_PCT;
  if (isGood && !isAlwaysShown) return null;
  return (
    <Tag tone={isGood ? "good" : "warn"} icon={isGood ? "check" : "clock"}>
      {chancePct}% chance to make it
    </Tag>
  );
}

/** A walk between two rides names no stops of its own, since the rides name them. */
function Walk({ leg, before, isLast }: LegProps): JSX.Element {
  const place = leg.from.name === leg.to.name && !leg.outside ? "the other platform" : leg.to.name;
  const isStreetTransfer = leg.outside && before !== undefined && !isLast;
  return (
    <li class="walk">
      {!before && <Call at={leg.departure} place={leg.from.name} />}
      <div class="along">
        <p class="lead">
          <Icon name="walk" />
          <span class="grow">Walk {lengthOf(minutesOf(leg))} to {place}</span>
        </p>
        <p class="small">
          {dotted(
            isStreetTransfer && "Street transfer",
            !isStreetTransfer && (leg.outside ? "Along the street" : "Inside the station"),
            Boolean(leg.distanceMeters) &&
              `${leg.path ? "" : "about "}${figure(leg.distanceMeters, "\u00a0m")}`,
            leg.streets?.length > 0 && `by ${leg.streets.join(", ")}`,
            leg.entrance && `${before ? "leave" : "enter"} by ${leg.entrance}`,
          )}
        </p>
      </div>
      {isLast && <Call at={leg.arrival} place={leg.to.name} />}
    </li>
  );
}

function lengthOf(minutes: number): string {
  return minutes > 0 ? `${minutes}\u00a0min` : "under a minute";
}

function Call({ at, place }: { at: string; place: string }): JSX.Element {
  return (
    <p class="call">
      <time dateTime={at}>{timeOf(at)}</time>
      <strong>{place}</strong>
    </p>
  );
}
