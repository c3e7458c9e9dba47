import { type CalendarDay, weekdayOf } from "../../../domain/calendar-day.ts";
import { DAY } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { perValue } from "../../../lib/memo.ts";
import { sum } from "../../../lib/statistics.ts";
import type { Service } from "../format.ts";
import type { Platform } from "../network.ts";
import type { FareLeg, FaresV2, FareTransferRule, LegRule, Price } from "./tables.ts";

const [ADDS_NEXT_LEG, REPLACES_BOTH] = [1, 2];
const FIELDS = ["network", "fromArea", "toArea"] as const;

const indexOf = perValue(({ areas, networks, legRules, transferRules }: FaresV2) => ({
  areas: Map.groupBy(areas, ([stop]) => stop),
  networks: new Map(networks),
  named: {
    network: new Set(legRules.map(({ network }) => network)),
    fromGroup: new Set(transferRules.map(({ fromGroup }) => fromGroup)),
    toGroup: new Set(transferRules.map(({ toGroup }) => toGroup)),
  },
}));

/** The timeframes in force at a stop, at an instant. */
type TimeframesAt = (platform: Platform, instant: number) => string[];

export function priceByV2(tables: FaresV2, rides: readonly FareLeg[]): Price | undefined {
  const legs = joinedLegs(tables, rides);
  const price = priceAt(tables, legs, ({ station: { zone } }, instant) => {
    const day = zone.dayOf(instant);
    const time = instant + zone.offsetAt(instant) - day * DAY;
    return tables.timeframes.filter(({ from, until, service }) =>
      time >= from && time < until && runsOn(service, day)
    )
      .map(({ group }) => group);
  });
  if (!price) return undefined;
  const amount = sum(price.charges);
  const amounts = unique(tables.timeframes.map(({ group }) => group))
    .flatMap((group) => priceAt(tables, legs, () => [group]) ?? []).map(({ charges }) =>
      sum(charges)
    );
  const [peak, offPeak] = [Math.max(amount, ...amounts), Math.min(amount, ...amounts)];
  return { ...price, range: { peak, offPeak, isPeak: amount > offPeak } };
}

function joinedLegs(tables: FaresV2, rides: readonly FareLeg[]): FareLeg[] {
  const { networks } = indexOf(tables);
  const isAt = (id: string, { feedId, station }: Platform): boolean =>
    ["", feedId, station.feedId].includes(id);
  const legs = [rides[0]];
  rides.slice(1).forEach((ride, at) => {
    const before = rides[at];
    const isJoined = tables.joinRules.some(({ fromNetwork, toNetwork, fromStop, toStop }) =>
      fromNetwork === networks.get(before.routeId) && toNetwork === networks.get(ride.routeId) &&
      isAt(fromStop, before.platforms.at(-1)!) && isAt(toStop, ride.platforms[0])
    );
    legs.push(isJoined ? asOneLeg(legs.pop()!, ride) : ride);
  });
  return legs;
}

export function asOneLeg(first: FareLeg, next: FareLeg): FareLeg {
  return { ...first, platforms: [...first.platforms, ...next.platforms], arrival: next.arrival };
}

function priceAt(
  tables: FaresV2,
  legs: readonly FareLeg[],
  timeframesAt: TimeframesAt,
): Price | undefined {
  const rules = legs.flatMap((leg) => ruleForLeg(tables, leg, timeframesAt) ?? []);
  if (rules.length < legs.length || rules.some(({ currency }) => currency !== rules[0].currency)) {
    return undefined;
  }
  let amount = rules[0].amount;
  // The leg at which the present run of transfers began.
  let first = 0;
  for (let at = 1; at < legs.length; at++) {
    const isRepeat = rules[at - 1].group === rules[at].group;
    const since = isRepeat ? legs[first] : legs[at - 1];
    const count = 1 +
      rules.slice(first + 1, at).filter(({ group }, index) => group === rules[first + index].group)
        .length;
    const [transfer] = transfersBetween(tables, rules[at - 1].group, rules[at].group)
      .filter((rule) =>
        (!isRepeat || count <= (rule.count ?? Infinity)) && isInTime(rule, since, legs[at])
      )
      .sort((a, b) => (a.count ?? Infinity) - (b.count ?? Infinity) || a.amount - b.amount);
    if (!transfer) first = at;
    if (!transfer || transfer.type === ADDS_NEXT_LEG) amount += rules[at].amount;
    if (transfer?.type === REPLACES_BOTH && first === at - 1) amount -= rules[first].amount;
    amount += transfer?.amount ?? 0;
  }
  return { charges: [amount], currency: rules[0].currency };
}

/** Of the products that a leg can be ridden with, the cheapest: the others are passes. */
function ruleForLeg(
  tables: FaresV2,
  { routeId, platforms, departure, arrival }: FareLeg,
  timeframesAt: TimeframesAt,
): LegRule | undefined {
  const { areas, networks, named } = indexOf(tables);
  const [from, to] = [platforms[0], platforms.at(-1)!];
  const areasOf = ({ feedId, station }: Platform): string[] =>
    (areas.get(feedId) ?? areas.get(station.feedId) ?? []).map(([, area]) => area);
  const actual = {
    network: [networks.get(routeId) ?? []].flat(),
    fromArea: areasOf(from),
    toArea: areasOf(to),
  };
  const [starts, ends] = [["", ...timeframesAt(from, departure)], [
    "",
    ...timeframesAt(to, arrival),
  ]];
  const possible = tables.legRules.filter((rule) =>
    FIELDS.every((field) => rule[field] === "" || actual[field].includes(rule[field])) &&
    starts.includes(rule.fromTimeframe) && ends.includes(rule.toTimeframe)
  );
  // Feeds name a stop's area for one network and leave it empty for another, so a rule for the network stands.
  const rankOf = (rule: LegRule): number =>
    tables.hasPriorities ? rule.priority : FIELDS.filter((field) => rule[field] !== "").length;
  const isForOthers = (rule: LegRule): boolean =>
    !tables.hasPriorities && rule.network === "" &&
    actual.network.some((id) => named.network.has(id));
  return possible.filter((rule) => !isForOthers(rule)).sort((a, b) =>
    rankOf(b) - rankOf(a) || a.amount - b.amount
  ).at(0);
}

function transfersBetween(tables: FaresV2, from: string, to: string): FareTransferRule[] {
  const { named } = indexOf(tables);
  return tables.transferRules.filter(({ fromGroup, toGroup }) =>
    fromGroup === (named.fromGroup.has(from) ? from : "") &&
    toGroup === (named.toGroup.has(to) ? to : "")
  );
}

function isInTime(
  { seconds, limitType }: FareTransferRule,
  first: FareLeg,
  next: FareLeg,
): boolean {
  const start = limitType <= 1 ? first.departure : first.arrival;
  const end = limitType === 1 || limitType === 2 ? next.departure : next.arrival;
  return end - start <= (seconds ?? Infinity);
}

function runsOn({ weekdays, start, end, added, removed }: Service, day: CalendarDay): boolean {
  return added.includes(day) ||
    !removed.includes(day) && day >= start && day <= end && (weekdays >> weekdayOf(day) & 1) === 1;
}
