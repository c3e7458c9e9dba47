/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../../lib/wording.ts";
import type { Itinerary } from "../../../../transit/answers/plan/itinerary.ts";
import type { Leg } from "../../../../transit/answers/plan/legs.ts";
import type { TripPlan } from "../../../../transit/answers/plan/plan.ts";
import { hasUncheckedNotices } from "../../blind-spots.ts";
import { Minutes } from "../../parts/figures.tsx";
import { Icon } from "../../parts/icon.tsx";
import { Badge, useLineLook } from "../../parts/lines.tsx";
import { Message } from "../../parts/message.tsx";
import { Tag } from "../../parts/tag.tsx";
import { view } from "../../view.ts";
import { dayOf, dotted, likelyWords, minutesBetween, priceOf, timeOf } from "../../wording.ts";
import { IncidentList, OutageList } from "../disruptions.tsx";
import { JourneyMap } from "./map.tsx";
import { ChangeRisk, GOOD_CHANCE_PCT, minutesOf, Timeline } from "./timeline.tsx";

const REASONS: Readonly<Record<Itinerary["reason"], string>> = {
  best: "Best",
  fewer_changes: "Fewer changes",
  less_walking: "Less walking",
  safer: "Safer",
  next_departure: "The one after",
  earlier_departure: "The one before",
};

/** The stretch of time that every itinerary is drawn against, so that they can be compared. */
interface Axis {
  start: number;
  length: number;
}

export const journeys = view<TripPlan>({
  tool: "plan_trip",
  mark: "itineraries",
  topic: "Trip",
  filters: [
    "stepFree",
    "maxTransfers",
    "modes",
    "avoidLines",
    "via",
    "maxWalkMeters",
    "minChangeMinutes",
    "last",
  ],
  named: ({ viaName }) => viaName ? { via: viaName } : undefined,
  title: ({ from, to }) => `${from.name} to ${to.name}`,
  begins: ({ itineraries }) => itineraries[0]?.departure,
  isTimeless: ({ itineraries }) =>
    itineraries.length > 0 && itineraries.every(({ legs }) => isOnFoot(legs)),
  notices: ({ detourCauses = [] }) => detourCauses,
  body(plan) {
    const { itineraries, detourCauses = [] } = plan;
    if (itineraries.length === 0) return <Message icon="search" title="No trip found" />;
    const start = Math.min(...itineraries.map(({ departure }) => Date.parse(departure)));
    const end = Math.max(...itineraries.map(({ arrival }) => Date.parse(arrival)));
    return (
      <>
        {detourCauses.length > 0 && (
          <section>
            <h2>A detour, because the usual way is closed</h2>
            <IncidentList incidents={detourCauses} isBrief first={1} />
          </section>
        )}
        {itineraries.map((itinerary, index) => {
          const { legs, incidents, elevatorOutages } = itinerary;
          const others = incidents.filter(({ id }) =>
            !detourCauses.some((cause) => cause.id === id)
          );
          return (
            <details key={index} class="panel itinerary" open={index === 0}>
              <Outline
                itinerary={itinerary}
                axis={{ start, length: end - start || 1 }}
                isUnchecked={hasUncheckedNotices(plan)}
              />
              <div class="journey">
                <Timeline itinerary={itinerary} />
                <JourneyMap legs={legs} />
              </div>
              {itinerary.fareNote && itinerary.fare && (
                <p class="small key">{itinerary.fareNote}</p>
              )}
              {others.length > 0 && <IncidentList incidents={others} isBrief first={2} />}
              {elevatorOutages.length > 0 && <OutageList outages={elevatorOutages} first={2} />}
            </details>
          );
        })}
      </>
    );
  },
});

interface OutlineProps {
  itinerary: Itinerary;
  axis: Axis;
  isUnchecked: boolean;
}

/** Counts what could go wrong, so that a closed itinerary still shows it. */
function Outline({ itinerary, axis, isUnchecked }: OutlineProps): JSX.Element {
  const { departure, arrival, likelyArrival, legs, fare, incidents, elevatorOutages } = itinerary;
  const onFoot = legs.filter(({ mode }) => mode === "walk").reduce(
    (sum, leg) => sum + minutesOf(leg),
    0,
  );
  return (
    <summary>
      <span class="grow">
        <span class="lead">
          <strong class="span grow">{timeOf(departure)} – {timeOf(arrival)}</strong>
          <Minutes value={minutesBetween(departure, arrival)} />
        </span>
        <span class="ribbon" aria-hidden="true">
          {legs.map((leg, index) => <Stretch key={index} leg={leg} axis={axis} />)}
        </span>
        <span class="lead">
          {legs.map((leg, index) =>
            leg.line
              ? <Badge key={index} line={leg.line} />
              : (
                <span key={index} class="on-foot small">
                  <Icon name="walk" />
                  <span class="unseen">walk</span>
                  {minutesOf(leg) || "<1"}
                  <span class="unseen">min</span>
                </span>
              )
          )}
          <ChangeRisk leg={riskiest(legs)} />
          {isUnchecked && <Tag tone="warn" icon="unknown">Notices unknown</Tag>}
          {incidents.length > 0 && (
            <Tag tone="warn" icon="warning">{counted(incidents.length, "notice")}</Tag>
          )}
          {elevatorOutages.length > 0 && (
            <Tag tone="bad" icon="elevator">{counted(elevatorOutages.length, "outage")}</Tag>
          )}
        </span>
        <span class="small">
          {dotted(
            itinerary.reason === "best" && (riskiest(legs).chancePct ?? 100) < GOOD_CHANCE_PCT
              ? "Best, if you make the change"
              : REASONS[itinerary.reason],
            dayOf(departure),
            likelyArrival && `arrival ${likelyWords(likelyArrival)}`,
            changesOf(itinerary),
            onFoot > 0 && `${onFoot}\u00a0min on foot`,
            fare && fareOf(fare),
          )}
        </span>
      </span>
    </summary>
  );
}

function Stretch({ leg, axis: { start, length } }: { leg: Leg; axis: Axis }): JSX.Element {
  const { colour } = useLineLook(leg.line);
  const [from, to] = [leg.departure, leg.arrival].map((time) =>
    100 * (Date.parse(time) - start) / length
  );
  return (
    <i class={leg.mode} style={{ "--line": colour, left: `${from}%`, width: `${to - from}%` }} />
  );
}

function riskiest(legs: Leg[]): Leg {
  const chanceOf = ({ chancePct, tight }: Leg): number => chancePct ?? (tight ? 0 : 100);
  return legs.reduce((worst, leg) => chanceOf(leg) < chanceOf(worst) ? leg : worst);
}

function isOnFoot(legs: Leg[]): boolean {
  return legs.every(({ mode }) => mode === "walk");
}

function changesOf({ transfers, legs }: Itinerary): string {
  if (isOnFoot(legs)) return "Walk all the way";
  return transfers === 0 ? "No changes" : counted(transfers, "change");
}

function fareOf(
  { peak, offPeak, currency, amount = peak, isPeak }: NonNullable<Itinerary["fare"]>,
): string {
  const price = priceOf(amount, currency);
  if (peak === offPeak) return price;
  return `${price} ${isPeak === false ? "off-peak" : "peak"}`;
}
