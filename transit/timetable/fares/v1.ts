import { unique } from "../../../lib/collections.ts";
import { perValue } from "../../../lib/memo.ts";
import { sum } from "../../../lib/statistics.ts";
import type { FareLeg, FaresV1, FareV1, Price } from "./tables.ts";

const indexOf = perValue(({ fares, zones }: FaresV1) => ({
  zones: new Map(zones),
  /** A feed with a fare for every pair of stops has very many, so they are found by where they start. */
  byOrigin: Map.groupBy(
    fares.flatMap((fare) =>
      unique(fare.rules.map(([, origin]) => origin)).map((origin) => ({ origin, fare }))
    ),
    ({ origin }) => origin,
  ),
  unruled: fares.filter(({ rules }) => rules.length === 0),
}));

/** The cheapest tickets that cover the legs, each for one leg or for several in a row. */
export function priceByV1(tables: FaresV1, legs: readonly FareLeg[]): Price | undefined {
  const cheapest: (FareV1 | undefined)[][] = [[]];
  const total = (tickets: (FareV1 | undefined)[]): number =>
    sum(tickets.map((ticket) => ticket?.amount ?? 0));
  for (let end = 1; end <= legs.length; end++) {
    for (let start = 0; start < end; start++) {
      const ticket = cheapest[start] && ticketFor(tables, legs.slice(start, end));
      if (!ticket || cheapest[start].some((other) => other && other.currency !== ticket.currency)) {
        continue;
      }
      const tickets = [...cheapest[start], ticket, ...new Array(end - start - 1)];
      if (!cheapest[end] || total(tickets) < total(cheapest[end])) cheapest[end] = tickets;
    }
  }
  const tickets = cheapest[legs.length];
  return tickets &&
    { charges: tickets.map((ticket) => ticket?.amount ?? 0), currency: tickets[0]!.currency };
}

function ticketFor(tables: FaresV1, legs: readonly FareLeg[]): FareV1 | undefined {
  const { zones, byOrigin, unruled } = indexOf(tables);
  const passed = legs.flatMap(({ platforms }) => platforms)
    .map(({ feedId, station }) => zones.get(feedId) ?? zones.get(station.feedId) ?? "");
  const [from, to] = [passed[0], passed.at(-1)!];
  const isOf = ({ agencyId }: FareV1): boolean =>
    legs.every(({ line }) => !agencyId || !line.agencyId || line.agencyId === agencyId);
  const allows = ({ transfers, seconds }: FareV1): boolean =>
    legs.length - 1 <= (transfers ?? Infinity) &&
    legs.at(-1)!.departure - legs[0].departure <= (seconds ?? Infinity);
  const ruled = unique(["", from]).flatMap((origin) => byOrigin.get(origin) ?? []).map(({ fare }) =>
    fare
  )
    .filter((fare) =>
      isOf(fare) && fitsRules(fare, legs, from, to, new Set(passed.filter(Boolean)))
    );
  // A fare with no rules is for the rides that no rule prices, and so never undercuts an express.
  const isOrdinary = legs.length === 1
    ? ruled.length === 0
    : legs.every((leg) => ticketFor(tables, [leg])?.rules.length === 0);
  return [...ruled, ...isOrdinary ? unruled.filter(isOf) : []].filter(allows).sort((a, b) =>
    a.amount - b.amount
  ).at(0);
}

function fitsRules(
  { rules }: FareV1,
  legs: readonly FareLeg[],
  from: string,
  to: string,
  zones: Set<string>,
): boolean {
  const fits = (named: string, actual: string): boolean => named === "" || named === actual;
  const between = rules.filter(([, origin, destination]) =>
    fits(origin, from) && fits(destination, to)
  );
  const own = between.filter(([route]) => legs.some(({ routeId }) => fits(route, routeId)));
  const contained = new Set(own.map(([, , , zone]) => zone).filter(Boolean));
  const namesEnds = ([, origin, destination]: FareV1["rules"][number]): boolean =>
    origin + destination !== "";
  return legs.every(({ routeId }) => own.some(([route]) => fits(route, routeId))) &&
    (!rules.some(namesEnds) || own.some(namesEnds)) &&
    (contained.size === 0 || contained.symmetricDifference(zones).size === 0);
}
