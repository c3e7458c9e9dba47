/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { Trip } from "../../../transit/answers/trip/trip.ts";
import { Badge, fullName, lookOf, useLineLook } from "../parts/lines.tsx";
import { Message } from "../parts/message.tsx";
import { Lateness, type Look, Tag } from "../parts/tag.tsx";
import { TrackSign } from "../parts/track.tsx";
import { StripStop } from "../strip/strip-stop.tsx";
import { view } from "../view.ts";
import { likelyWords, timeOf, vehicleName } from "../wording.ts";
import { IncidentList } from "./disruptions.tsx";

type Stop = Trip["stops"][number];

const STATUSES: Readonly<Record<Trip["status"], Look & { words: string }>> = {
  under_way: { words: "Under way" },
  not_started: { words: "Not started", icon: "clock" },
  cancelled: { words: "Cancelled", tone: "bad", icon: "stop" },
  ended: { words: "Ended", icon: "check" },
  unknown: { words: "Not tracked", tone: "warn", icon: "unknown" },
};
/** A range's bar spans at least this long on each side of the agency's time. */
const LEAST_REACH_SECONDS = 180;

export const tripProgress = view<Trip>({
  tool: "get_trip",
  mark: "position",
  topic: "Progress",
  begins: ({ stops }) => stops[0]?.arrivalTime ?? stops[0]?.scheduledTime,
  filters: ["to"],
  named: ({ stops }) => stops.length > 0 ? { to: stops.at(-1)!.name } : undefined,
  title: (trip) =>
    `${vehicleName(trip) ?? fullName(lookOf(trip.line, trip.lineLabels))}${
      trip.headsign ? ` to ${trip.headsign}` : ""
    }`,
  notices: ({ incidents }) => incidents,
  body(trip) {
    const { line, status, position, delayMinutes, stops, incidents } = trip;
    const { words, ...look } = STATUSES[status];
    return (
      <>
        {position && <h2 class="whereabouts">{position}</h2>}
        <p class="lead">
          <Badge line={line} />
          <Tag {...look}>{words}</Tag>
          {delayMinutes !== null && Math.abs(delayMinutes) < 2 && (
            <Tag tone="good" icon="check">On time</Tag>
          )}
          <Lateness minutes={delayMinutes} />
        </p>
        {incidents.length > 0 && <IncidentList incidents={incidents} isBrief first={1} />}
        {stops.length > 0 ? <Stops trip={trip} /> : <NoStops trip={trip} />}
      </>
    );
  },
});

function NoStops({ trip: { status, freshness } }: { trip: Trip }): JSX.Element {
  if (status === "ended") {
    return (
      <Message
        icon="check"
        title={freshness.source === "timetable"
          ? "By the timetable, its trip is over"
          : "It has finished its trip"}
      />
    );
  }
  if (status === "cancelled") {
    return (
      <Message icon="stop" tone="warn" title="It is not running">
        Plan your trip again for another way.
      </Message>
    );
  }
  return (
    <Message icon="unknown" tone="warn" title="Where it is cannot be told">
      That is no sign that it is on time.
    </Message>
  );
}

function Stops({ trip: { line, stops, vehicle, status, headsign } }: { trip: Trip }): JSX.Element {
  const { colour } = useLineLook(line);
  // The track runs on past both ends of the list, unless the trip itself ends there.
  const rows = stops.map(({ name }, row) => ({
    lane: 0,
    arriving: row === 0 && status === "not_started" ? [] : [0],
    leaving: row === stops.length - 1 && name === headsign ? [] : [0],
    passing: [],
  }));
  const strip = { rows, lanes: 1 };
  const reach = Math.max(
    LEAST_REACH_SECONDS,
    ...stops.flatMap((stop) => offsetsOf(stop).map(Math.abs)),
  );
  return (
    <>
      <ol class="progress" style={{ "--line": colour }}>
        {stops.map((stop, row) => (
          <li key={row} class={stop.isSkipped ? "skipped" : undefined}>
            <StripStop strip={strip} row={row} name={stop.name} colour={colour}>
              <TrackSign of={{ track: stop.track, vehicle }} />
              <Range stop={stop} reach={reach} />
              <When stop={stop} />
            </StripStop>
          </li>
        ))}
      </ol>
      {stops.some(({ likely }) => likely) && (
        <p class="small">
          The bold time is the agency's. Going by past trips, it comes within the likely range 8
          times in 10.
        </p>
      )}
    </>
  );
}

/** The range's ends, in seconds from the agency's time. */
function offsetsOf({ likely, arrivalTime }: Stop): number[] {
  return likely && arrivalTime
    ? [likely.from, likely.to].map((time) => (Date.parse(time) - Date.parse(arrivalTime)) / 1000)
    : [];
}

function Range({ stop, reach }: { stop: Stop; reach: number }): JSX.Element | null {
  const [from, to] = offsetsOf(stop).map((seconds) => 50 + 50 * seconds / reach);
  if (to === undefined) return null;
  return (
    <span class="range" aria-hidden="true">
      <b style={{ left: `${from}%`, width: `${to - from}%` }} />
    </span>
  );
}

function When(
  { stop: { isSkipped, arrivalTime, scheduledTime, likely } }: { stop: Stop },
): JSX.Element {
  if (isSkipped) return <Tag tone="bad" icon="stop">Not stopping</Tag>;
  const isMoved = scheduledTime && (!arrivalTime || timeOf(arrivalTime) !== timeOf(scheduledTime));
  return (
    <span class="when">
      {arrivalTime && <strong>{timeOf(arrivalTime)}</strong>}
      {isMoved && <span class="small">due {timeOf(scheduledTime)}</span>}
      {likely && <span class="small">{likelyWords(likely)}</span>}
    </span>
  );
}
