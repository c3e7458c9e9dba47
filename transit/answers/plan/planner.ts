import { journeysBetweenStations, orOnFoot } from "../../routing/between-stations.ts";
import type { Journey } from "../../routing/journey.ts";
import { Router, type Routing } from "../../routing/router.ts";
import { journeysVia } from "../../routing/via.ts";
import { isOfModes } from "../agencies/for-modes.ts";
import { type Conditions, serviceOf } from "./conditions.ts";
import type { JourneyRequest } from "./request.ts";

/** One request's searches: the same ends and wishes, asked again with something changed. */
export class Planner {
  readonly router: Router;
  readonly routing: Routing;

  constructor(
    readonly request: JourneyRequest,
    readonly conditions: readonly Conditions[],
    changes: Partial<Routing> = {},
  ) {
    const { contexts, from, to, time, arriveBy, isPast, modes, avoided } = request;
    const [{ now }] = contexts;
    this.router = Router.over(contexts.map(({ directory }) => directory.network), request.walker);
    this.routing = {
      services: conditions.map(serviceOf),
      access: from.walks,
      aboard: request.aboard,
      egress: to.walks,
      time,
      arriveBy,
      now,
      earliest: isPast ? undefined : now,
      maxRides: request.maxRides,
      minTransferSeconds: request.minTransferSeconds,
      longestWalkMeters: request.reach.street,
      mayRide: modes || avoided.size > 0
        ? (line) =>
          (isOfModes(line, modes) || line.network.dialect.isEstimate === true) && !avoided.has(line)
        : undefined,
      ...changes,
    };
  }

  with(changes: Partial<Routing>): Planner {
    return new Planner(this.request, this.conditions, { ...this.routing, ...changes });
  }

  /** The best journey first, then those with fewer changes, down to a walk alone. */
  async find(changes: Partial<Routing> = {}): Promise<Journey[]> {
    const { via, isWithinOneSystem, onFoot } = this.request;
    const routing = { ...this.routing, ...changes };
    if (via) return await journeysVia(this.router, routing, via);
    if (isWithinOneSystem && !routing.aboard) {
      return await journeysBetweenStations(this.router, routing);
    }
    if (!onFoot) return await this.router.journeys(routing);
    const riding = await this.router.journeys({ ...routing, isSoonOnly: true });
    return orOnFoot(riding, onFoot.seconds, routing)
      .filter(({ departure }) => departure >= (routing.earliest ?? -Infinity));
  }

  async best(changes: Partial<Routing> = {}): Promise<Journey | undefined> {
    return (await this.find({ ...changes, isBestOnly: true })).at(0);
  }
}
