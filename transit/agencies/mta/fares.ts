import fares from "../../../data/agencies/mta-fares.json" with { type: "json" };
import { formatDay } from "../../../domain/calendar-day.ts";
import { notFound } from "../../../domain/errors.ts";
import { ok } from "../../../domain/result.ts";
import { HOUR } from "../../../lib/clock.ts";
import type { Fares } from "../../city/agency.ts";
import type { FareLeg } from "../../timetable/fares/tables.ts";

const EXPRESS_BUS = new RegExp(fares.expressBuses);
const NOTE = "By card or phone, with one free transfer to or from a bus within two hours.";

/** One fare for the subway and the buses. The Staten Island Ferry is free, and keeps a transfer alive. */
export const mtaFares: Fares = {
  price(legs) {
    const [{ departure, line: { network: { zone } } }] = legs;
    const date = formatDay(zone.dayOf(departure));
    const tariff = fares.tariffs.findLast(({ from }) => from <= date);
    if (!tariff) return notFound(`The MTA's fare on ${date} is not known.`);
    // The fare last paid, until its transfer is used.
    let ticket: { leg: FareLeg; paid: number } | undefined;
    const charges = legs.map((leg, at) => {
      if (isFree(leg) || at > 0 && staysInside(legs[at - 1], leg)) return 0;
      const fare = leg.line.mode === "bus" && EXPRESS_BUS.test(leg.line.shortName)
        ? tariff.express
        : tariff.local;
      const held = ticket && allowsTransfer(ticket.leg, leg) ? ticket.paid : undefined;
      ticket = held === undefined ? { leg, paid: fare } : undefined;
      return Math.max(fare - (held ?? 0), 0);
    });
    return ok({
      charges,
      currency: "USD",
      note: legs.some(({ line }) => line.mode === "bus") ? NOTE : undefined,
    });
  },
};

const isRailway = ({ line }: FareLeg): boolean => line.feedId === fares.railway.line;

function isFree(leg: FareLeg): boolean {
  const { line, platforms } = leg;
  const ends = [platforms[0], platforms.at(-1)!].map(({ station }) => station.feedId);
  // The Staten Island Railway has turnstiles at only two stations.
  if (isRailway(leg)) return !ends.some((id) => fares.railway.paidAt.includes(id));
  return line.mode === "ferry" || fares.freeBuses.includes(line.shortName);
}

/** A change between trains that passes no turnstile, or is one of the listed free walks. */
function staysInside(before: FareLeg, leg: FareLeg): boolean {
  const [from, to] = [before.platforms.at(-1)!.station, leg.platforms[0].station];
  return leg.line.mode !== "bus" && from.network === to.network &&
    (from.complex === to.complex ||
      from.complex.some(({ walks }) => walks.some((walk) => walk.to.complex === to.complex)));
}

function allowsTransfer(first: FareLeg, leg: FareLeg): boolean {
  const isBus = ({ line }: FareLeg): boolean => line.mode === "bus";
  const isOtherService = isBus(first) || isBus(leg)
    ? first.line.shortName !== leg.line.shortName
    : isRailway(first) !== isRailway(leg);
  return isOtherService && leg.departure - first.departure <= 2 * HOUR;
}
