import { unavailable } from "../../domain/errors.ts";
import { say } from "../../domain/message.ts";
import type { Err } from "../../domain/result.ts";

/** Adds to a feed's failure that it is no sign of there being nothing to report. */
export function unknownNotNone(failed: Err, things: string): Err {
  if (failed.error.kind !== "unavailable") return failed;
  return unavailable(
    say`${failed.error} This does not mean that there are no ${things}; try again in a minute.`,
  );
}
