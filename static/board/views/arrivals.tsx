/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Board } from "../../../transit/answers/board/board.ts";
import type { BusPredictions } from "../../../transit/answers/buses/schemas.ts";
import { HostActions } from "../actions.ts";
import { hasBlindSpot } from "../blind-spots.ts";
import { Minutes } from "../parts/figures.tsx";
import { Badge, LineLabels, lookOf } from "../parts/lines.tsx";
import { Message } from "../parts/message.tsx";
import { Lateness, lateWords, Tag } from "../parts/tag.tsx";
import { placeWord, signedTrack, TrackSign } from "../parts/track.tsx";
import { view } from "../view.ts";
import { capitalised, dotted, inWords, likelyWords, timeOf, toward } from "../wording.ts";
import { IncidentList } from "./disruptions.tsx";

const MOST_MINUTES = 90;
const SHORT_NAME = 7;
const TOWARD = "toward ";

type Prediction = Board["predictions"][number];
type Due =
  & Pick<Prediction, "line" | "destination" | "minutesAway" | "arrivalStatus" | "tracked">
  & Partial<Prediction>;

export const trainArrivals = view<Board>({
  tool: "get_station_predictions",
  mark: "stationIds",
  topic: "Departures",
  filters: ["line", "direction", "at"],
  title: ({ stationName }) => stationName,
  begins: ({ predictions }) => predictions[0]?.arrivalTime,
  notices: ({ incidents = [] }) => incidents,
  body: (board) => (
    <>
      {board.incidents?.length > 0 && (
        <IncidentList incidents={board.incidents} isBrief first={2} />
      )}
      {board.predictions.length > 0 ? <Platforms board={board} /> : <NoDepartures board={board} />}
    </>
  ),
});

function NoDepartures({ board }: { board: Board }): JSX.Element {
  return hasBlindSpot(board)
    ? (
      <Message icon="unknown" tone="warn" title="Departures are unknown">
        Data is missing, so this does not mean that nothing is running.
      </Message>
    )
    : <Message icon="clock" title="No departures are listed" />;
}

function Platforms({ board: { predictions } }: { board: Board }): JSX.Element {
  // Not by time, so that a direction keeps its place from one refresh to the next.
  const ways = [...Map.groupBy(predictions, (one) => wayOf(one, predictions))]
    .sort(([a, one], [b, other]) => lineCount(other) - lineCount(one) || a.localeCompare(b));
  return (
    <>
      <div class="departures">
        {ways.map(([way, due]) => (
          <section key={way}>
            <h2>{way}</h2>
            <Departures due={due} />
          </section>
        ))}
      </div>
      {predictions.some(({ tracked }) => !tracked) && (
        <p class="small">* Not tracked: it has not set off, or the time is the timetable's.</p>
      )}
    </>
  );
}

export const busArrivals = view<BusPredictions>({
  tool: "get_bus_predictions",
  mark: "stopName",
  topic: "Next buses",
  filters: ["stopId"],
  title: ({ stopName }) => stopName,
  body({ predictions }) {
    if (predictions.length === 0) return <Message icon="clock" title="No buses are listed" />;
    const due = predictions.map(({ route, direction, minutesAway }): Due => ({
      line: route,
      destination: direction,
      minutesAway,
      arrivalStatus: "SCHEDULED",
      tracked: true,
    }));
    return <Departures due={due} />;
  },
});

/** The platform's sign. Where that is a terminal, lines that share the platform share a heading. */
function wayOf({ directionLabel: sign, direction, stopId }: Prediction, all: Prediction[]): string {
  if (!sign) return direction ? inWords(direction) : "Direction unknown";
  if (!sign.startsWith(TOWARD)) return capitalised(sign);
  const signs = all.filter((other) => other.stopId === stopId && other.direction === direction)
    .map(({ directionLabel }) => directionLabel ?? "");
  return toward(
    signs.filter((one) => one.startsWith(TOWARD)).map((one) => one.slice(TOWARD.length)),
  );
}

function lineCount(due: Due[]): number {
  return new Set(due.map(({ line }) => line)).size;
}

/** A row for each line and destination: the next one large, and those after it small. */
function Departures({ due }: { due: Due[] }): JSX.Element {
  const labels = useContext(LineLabels);
  const isWordy = due.some(({ line }) => lookOf(line, labels).name.length > SHORT_NAME);
  const services = Map.groupBy(due, (one) => `${one.line} ${signOf(one)}`);
  return (
    <ul class={isWordy ? "rows due wordy" : "rows due"}>
      {[...services].map(([service, [next, ...later]]) => (
        <li key={service}>
          <Badge line={next.line} />
          <div class="service">
            <div class="grow">
              <Sign due={next} />
              <p class="small">
                {dotted(
                  next.arrivalTime && !farTime(next) && timeOf(next.arrivalTime),
                  next.likely && !farTime(next) && likelyWords(next.likely),
                  next.trainNumber && `No.\u00a0${next.trainNumber}`,
                  next.agencyStatus,
                  next.cars && `${next.cars}\u00a0cars`,
                  later.length > 0 &&
                    `${farTime(next) ? "Later:" : "then"}\u00a0${
                      later.map((one) => laterWait(one, next)).join(", ")
                    }`,
                )}
              </p>
            </div>
            <TrackSign of={next} />
            <Wait due={next} />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** Leads to the vehicle's own progress, where the host can ask for that. */
function Sign({ due }: { due: Due }): JSX.Element {
  const { open } = useContext(HostActions);
  if (!open || !due.tripRef) return <strong>{signOf(due)}</strong>;
  return (
    <button
      type="button"
      class="link"
      title="Follow it"
      onClick={() => open("get_trip", { tripRef: due.tripRef })}
    >
      {signOf(due)}
    </button>
  );
}

function signOf({ headsign, destination }: Due): string {
  return headsign ?? destination;
}

/** Far ahead, the time says more than a count of minutes. */
function farTime({ minutesAway, arrivalTime }: Due): string | undefined {
  return arrivalTime && (minutesAway ?? 0) > MOST_MINUTES ? timeOf(arrivalTime) : undefined;
}

function Wait({ due }: { due: Due }): JSX.Element {
  const { arrivalStatus, minutesAway, tracked } = due;
  const time = farTime(due);
  const isHere = arrivalStatus === "ARRIVING" || arrivalStatus === "BOARDING";
  return (
    <div class={tracked ? "wait" : "wait untracked"}>
      <span>
        {isHere && <b class="here">{tracked ? inWords(arrivalStatus) : "Due"}</b>}
        {!isHere && (time ? <b>{time}</b> : <Minutes value={minutesAway} />)}
        {!tracked && "*"}
      </span>
      {arrivalStatus === "DELAYED" && <Tag tone="bad" icon="warning">Delayed</Tag>}
      <Lateness minutes={due.delayMinutes} />
    </div>
  );
}

function laterWait(due: Due, first: Due): string {
  const { minutesAway, arrivalStatus, tracked } = due;
  const track = signedTrack(due);
  const isDelayed = arrivalStatus === "DELAYED";
  if (minutesAway === null) return isDelayed ? "one delayed" : "one with no time";
  const notes = [
    isDelayed && "delayed",
    lateWords(due.delayMinutes),
    track && track !== first.track &&
    `${placeWord(due.vehicle).toLowerCase()}\u00a0${track}`,
  ]
    .filter(Boolean);
  const wait = farTime(due) ?? `${minutesAway}\u00a0min`;
  return `${wait}${tracked ? "" : "*"}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
}
