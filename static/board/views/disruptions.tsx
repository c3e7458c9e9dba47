/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../lib/wording.ts";
import type { Incident } from "../../../transit/answers/incident.ts";
import type { Incidents } from "../../../transit/answers/incidents.ts";
import type { Outage, Outages } from "../../../transit/answers/outages.ts";
import { hasBlindSpot } from "../blind-spots.ts";
import { Badges } from "../parts/lines.tsx";
import { FoldedCards, Paged } from "../parts/lists.tsx";
import { Message, Unknown } from "../parts/message.tsx";
import { type Look, Tag } from "../parts/tag.tsx";
import { view } from "../view.ts";
import { dotted, inWords, momentOf } from "../wording.ts";

const BRIEF_CHARACTERS = 160;
const SEVERITIES: Readonly<Record<string, Look | undefined>> = {
  severe: { tone: "bad", icon: "stop" },
  major: { tone: "bad", icon: "warning" },
  minor: { tone: "warn", icon: "info" },
};

export const incidents = view<Incidents>({
  tool: "get_incidents",
  mark: "totalIncidents",
  pages: "incidents",
  topic: "Delays and planned work",
  filters: ["line", "station", "when", "mode", "from", "until"],
  named: namedStation,
  title: (result) => titleOf(result.totalIncidents, "notice", hasBlindSpot(result)),
  body: (result) => (
    <Paged
      shown={result.incidents.length}
      total={result.totalIncidents}
      nextOffset={result.nextOffset}
      empty={hasBlindSpot(result)
        ? <Unknown things="notices" />
        : (
          <Message icon="check" title="Nothing announced">
            These are the agency's own notices, so trouble that it has not announced is not here.
          </Message>
        )}
    >
      <IncidentList incidents={result.incidents} first={6} />
    </Paged>
  ),
});

export const outages = view<Outages>({
  tool: "get_elevator_incidents",
  mark: "totalOutages",
  pages: "elevatorIncidents",
  topic: "Elevators and escalators",
  filters: ["station", "unitType", "when"],
  named: namedStation,
  title: (result) => titleOf(result.totalOutages, "outage", hasBlindSpot(result)),
  body: (result) => (
    <Paged
      shown={result.elevatorIncidents.length}
      total={result.totalOutages}
      nextOffset={result.nextOffset}
      empty={hasBlindSpot(result)
        ? <Unknown things="outages" />
        : (
          <Message icon="check" title="No outages reported">
            That does not mean that a station has an elevator.
          </Message>
        )}
    >
      <OutageList outages={result.elevatorIncidents} first={6} />
    </Paged>
  ),
});

function titleOf(total: number, noun: string, isPartial: boolean): string {
  if (!isPartial) return counted(total, noun);
  return `Some ${noun}s are unknown${total > 0 ? `; ${total} known` : ""}`;
}

export function IncidentList(
  { incidents, first, isBrief }: { incidents: Incident[]; first: number; isBrief?: boolean },
): JSX.Element {
  return (
    <FoldedCards
      items={incidents}
      first={first}
      card={(incident, index) => <IncidentCard key={index} incident={incident} isBrief={isBrief} />}
    />
  );
}

/** Beside departures or a journey, a long notice shows its first sentence until it is opened. */
function Description({ text, isBrief }: { text: string; isBrief?: boolean }): JSX.Element {
  const end = text.search(/(?<=[^\d\s]{3}\.) (?=[A-Z])/);
  if (!isBrief || end < 0 || text.length < BRIEF_CHARACTERS) return <p>{text}</p>;
  return (
    <details>
      <summary>{text.slice(0, end)}</summary>
      {text.slice(end)}
    </details>
  );
}

function IncidentCard(
  { incident, isBrief }: { incident: Incident; isBrief?: boolean },
): JSX.Element {
  const { severity, startsAt, endsAt } = incident;
  const later = incident.periods?.slice(1) ?? [];
  const look = SEVERITIES[severity] ?? { icon: "info" };
  return (
    <li class={look.tone}>
      <div class="lead">
        <Badges lines={incident.linesAffected} />
        <strong class="grow">{incident.type}</strong>
        <Tag {...look}>{inWords(severity)}</Tag>
      </div>
      <Description text={incident.description} isBrief={isBrief} />
      <p class="small">
        {dotted(
          startsAt && startOf(startsAt),
          endsAt && `Expected to end ${momentOf(endsAt)}`,
          `Updated ${momentOf(incident.lastUpdated)}`,
        )}
      </p>
      {later.length > 0 && <p class="small">Again {later.map(spanOf).join("; ")}</p>}
    </li>
  );
}

function spanOf({ startsAt, endsAt }: Incident["periods"][number]): string {
  return [startsAt && momentOf(startsAt), endsAt && `until ${momentOf(endsAt)}`].filter(Boolean)
    .join(" ");
}

export function OutageList({ outages, first }: { outages: Outage[]; first: number }): JSX.Element {
  return (
    <FoldedCards
      items={outages}
      first={first}
      card={(outage, index) => <OutageCard key={index} outage={outage} />}
    />
  );
}

function OutageCard({ outage }: { outage: Outage }): JSX.Element {
  const back = outage.estimatedReturnToService;
  const look: Look = outage.unitType === "ELEVATOR"
    ? { tone: "bad", icon: "elevator" }
    : { tone: "warn", icon: "escalator" };
  return (
    <li class={look.tone}>
      <div class="lead">
        <strong class="grow">{outage.stationName}</strong>
        <Tag {...look}>{inWords(outage.unitType)} outage</Tag>
      </div>
      <p>{outage.locationDescription}</p>
      <p class="small">
        {dotted(
          outage.symptomDescription,
          startOf(outage.outOfServiceAt),
          back ? `Expected back ${momentOf(back)}` : "No return date",
        )}
      </p>
    </li>
  );
}

/** A list may mix what is in effect with what is only planned. */
function startOf(iso: string): string {
  return `${Date.parse(iso) > Date.now() ? "Not until" : "Since"} ${momentOf(iso)}`;
}

function namedStation({ stationName }: { stationName?: string }): { station: string } | undefined {
  return stationName ? { station: stationName } : undefined;
}
