import type { Service } from "../format.ts";
import type { Line, Platform } from "../network.ts";

/** A feed's fares, cut down to an adult's. Ids are the feed's, and an empty one is "". */
export interface FareTables {
  v1?: FaresV1;
  v2?: FaresV2;
}

export interface Money {
  amount: number;
  currency: string;
}

export interface FaresV1 {
  fares: FareV1[];
  /** A stop's id, and its zone. */
  zones: [string, string][];
}

export interface FareV1 extends Money {
  agencyId: string;
  /** Null for any number, and for any time. */
  transfers: number | null;
  seconds: number | null;
  rules: [route: string, origin: string, destination: string, contains: string][];
}

export interface FaresV2 {
  legRules: LegRule[];
  /** With priorities, an empty field fits everything. Without, it fits what no other rule names. */
  hasPriorities: boolean;
  transferRules: FareTransferRule[];
  joinRules: { fromNetwork: string; toNetwork: string; fromStop: string; toStop: string }[];
  timeframes: { group: string; from: number; until: number; service: Service }[];
  /** A stop's id, and an area that it is in. */
  areas: [string, string][];
  /** A route's id, and its network. */
  networks: [string, string][];
}

export interface LegRule extends Money {
  group: string;
  network: string;
  fromArea: string;
  toArea: string;
  fromTimeframe: string;
  toTimeframe: string;
  priority: number;
}

export interface FareTransferRule {
  fromGroup: string;
  toGroup: string;
  /** Null for any number, and for any time. */
  count: number | null;
  seconds: number | null;
  /** GTFS's `duration_limit_type` and `fare_transfer_type`. */
  limitType: number;
  type: number;
  amount: number;
}

/** One vehicle's part in a journey, as a fare sees it. */
export interface FareLeg {
  line: Line;
  routeId: string;
  /** From where the rider boards to where they leave. */
  platforms: readonly Platform[];
  departure: number;
  arrival: number;
}

export interface Price {
  /** What is paid on boarding each leg. The list may stop short of those that cost nothing. */
  charges: number[];
  currency: string;
  /** The whole, at the dearest and the cheapest times, where those differ. */
  range?: { peak: number; offPeak: number; isPeak: boolean };
  /** What it assumes, in a sentence. */
  note?: string;
}
