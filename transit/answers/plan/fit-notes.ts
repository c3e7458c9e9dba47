import { say, timeWords, withId, type Words } from "../../../domain/message.ts";
import { type Warning, warning } from "../../../domain/warning.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { duration } from "../../../lib/wording.ts";
import { listedWalksFrom } from "../../routing/between-stations.ts";
import { hasTightChange, type Journey, rideCount } from "../../routing/journey.ts";
import { ownerOf } from "../agencies/load-agencies.ts";
import { vehicleWords } from "../vehicle-words.ts";
import { type Choice, LONG_WAIT_SECONDS } from "./choose-journeys.ts";
import { explainObstacles } from "./detours.ts";
import type { End } from "./ends.ts";
import { longWaits, spansNight } from "./late-night.ts";
import { riskyChangeOf, toChancePct } from "./odds.ts";

/** A change that saves this little is not worth a risk. */
const SMALL_SAVING_SECONDS = 3 * MINUTE;

/** What a rider should know of how the journeys answer the question. */
export async function fitWarnings(choice: Choice): Promise<Warning[]> {
  const { planner, obstacles } = choice;
  const { from, to } = planner.request;
  return [
    ...obstacles ? explainObstacles(planner, obstacles, !isLongAfter(choice)) : [],
    ...[
      ...timingWarnings(choice),
      ...await lastJourneyWarnings(choice),
      ...await riskWarnings(choice),
    ]
      .map((words) => warning("service", words)),
    ...[
      ...smallSavingWarnings(choice),
      ...nearbyTransferWarnings(choice),
      ...[from, to].flatMap(terminalWarnings),
    ]
      .map((words) => warning("question", words)),
  ];
}

function isLongAfter({ planner: { request }, options: [{ journey }] }: Choice): boolean {
  return !request.arriveBy && !request.wantsLast && !request.aboard &&
    journey.departure - request.time > LONG_WAIT_SECONDS;
}

function timingWarnings(
  choice: Choice,
): Words[] {
  const { planner: { request }, options, hasMissedLast, obstacles } = choice;
  const { time, arriveBy, isPast, contexts: [{ provenance: { zone } }] } = request;
  const [{ journey: best }] = options;
  const { many } = vehicleWords(best.legs.map(({ trip }) => trip.stopPattern.line));
  const warnings: Words[] = longWaits(best).map(({ from, to }) =>
    `This journey waits ${duration(to - from)} at a change.`
  );
  if (isPast) {
    warnings.push(
      say`${
        timeWords(zone, time)
      } is in the past; this is what the timetable planned, not what ran.`,
    );
  }
  if (arriveBy && time - best.arrival > LONG_WAIT_SECONDS) {
    warnings.push(
      say`No ${many} make this trip closer to that time: the last arrives at ${
        timeWords(zone, best.arrival)
      }.`,
    );
  }
  const isLate = isLongAfter(choice);
  const next = say`the next departure is at ${timeWords(zone, best.departure)}`;
  if (
    hasMissedLast || isLate && !obstacles && spansNight(zone, { from: time, to: best.departure })
  ) {
    warnings.push(say`The last connection has gone; ${next}.`);
  } else if (isLate) {
    warnings.push(say`No ${many} make this trip at that time: ${next}.`);
  }
  return warnings;
}

async function lastJourneyWarnings(
  { planner, options: [{ journey }], hasMissedLast }: Choice,
): Promise<Words[]> {
  if (!planner.request.wantsLast || hasMissedLast || journey.legs.length === 0) return [];
  const next = await planner.best({ time: journey.departure + 1, isSoonOnly: true });
  const goesOn = next && next.legs.length > 0 &&
    next.departure - journey.departure <= HOUR && longWaits(next).length === 0;
  const { zone } = planner.request.contexts[0].provenance;
  return goesOn
    ? [
      say`Service runs all night, so there is no last one: another journey leaves at ${
        timeWords(zone, next.departure)
      }.`,
    ]
    : ["This is the last connection of that day, so there is none to fall back on."];
}

async function riskWarnings({ planner, options }: Choice): Promise<Words[]> {
  const risky = await riskyChangeOf(planner, options[0].journey);
  if (!risky) return [];
  const { onto: { from: { station } }, chance, costSeconds } = risky;
  const cost = costSeconds < Infinity
    ? `missing it costs ${duration(costSeconds)}`
    : "there is no way on if it is missed";
  const safer = options.find(({ reason }) => reason === "safer")?.journey;
  const advice = safer
    ? say` Go by the safer journey, which leaves at ${
      timeWords(station.zone, safer.departure)
    } and arrives at ${timeWords(station.zone, safer.arrival)}.`
    : "";
  return [
    say`The first journey's change at ${station.name} has a ${toChancePct(
      chance,
    )!}% chance, and ${cost}.${advice}`,
  ];
}

function smallSavingWarnings({ planner: { request }, options }: Choice): Words[] {
  const [best, ...others] = options.map(({ journey }) => journey);
  const simpler = others.find((other) =>
    other.legs.length > 0 && rideCount(other) < rideCount(best)
  );
  if (!simpler) return [];
  const saving = request.arriveBy
    ? best.departure - simpler.departure
    : simpler.arrival - best.arrival;
  const risk = riskOf(best);
  if (saving > (risk ? SMALL_SAVING_SECONDS : MINUTE)) return [];
  const lines = simpler.legs.map(({ trip: { stopPattern: { line } } }) =>
    ownerOf(request.contexts, line).directory.lines.nameOf(line)
  );
  const way = rideCount(simpler) === 1
    ? `the direct ${lines[0]}`
    : `the one with fewer changes (${lines.join(", ")})`;
  return [
    `The first journey takes ${risk ?? "a further change"} to save only ${
      duration(saving)
    } over ${way}.`,
  ];
}

function riskOf(journey: Journey): string | undefined {
  if (journey.legs.some(({ trip }) => trip.live?.stalledSeconds)) {
    return "a stalled train and a change";
  }
  return hasTightChange(journey) ? "a tight change" : undefined;
}

/** Within one system a listed street transfer is taken only when it must be, so it is pointed out. */
function nearbyTransferWarnings(
  { planner: { request }, options: [{ journey }] }: Choice,
): Words[] {
  if (!request.isWithinOneSystem || journey.access?.end || journey.egress?.end) return [];
  return [request.from, request.to].flatMap(({ stations }) => listedWalksFrom(stations).slice(0, 1))
    .map(({ station, seconds, end }) =>
      say`${withId(station.name, station.id)} is ${
        duration(seconds)
      } on foot from ${end.name}, and may be quicker to use.`
    );
}

function terminalWarnings({ airport, name }: End): Words[] {
  const names = airport?.terminals.map((terminal) => terminal.name) ?? [];
  return names.length > 1
    ? [
      `The times are for the terminal that is quickest to reach. Name yours, as in '${name} ${
        names.at(-1)
      }'.`,
    ]
    : [];
}
