import type { Context } from "hono";
import type { AuthorizationServer } from "../../auth/authorization-server.ts";
import type { Clock } from "../../lib/clock.ts";

/** What every group of sign-in routes is built from. */
export interface SignInContext {
  server: AuthorizationServer;
  issuer: string;
  resource: string;
  clock: Clock;
  /** Each group counts its own requests, so a flood of one kind does not close the others. */
  perMinute: number;
  addressOf: (c: Context) => string;
}
