import type { Settings } from "../config.ts";
import { err, ok, type Result } from "../domain/result.ts";
import { faultLog, logBug } from "../lib/fault-log.ts";
import { messageOf } from "../lib/thrown.ts";
import { stopSignal } from "./stop-signal.ts";

/** A request waits at most one agency deadline at each of two steps; past this, it is stuck. */
const SHUTDOWN_WAIT_MS = 15_000;

/** Serves until SIGINT or SIGTERM, then finishes the requests in flight. */
export async function listen(
  handler: Deno.ServeHandler,
  settings: Settings,
): Promise<Result<void, string>> {
  const isDevelopment = settings.ENVIRONMENT === "development";
  let server: Deno.HttpServer;
  try {
    server = Deno.serve({
      // Development may have no sign-in, so it is never reachable from another machine.
      hostname: isDevelopment ? "127.0.0.1" : "0.0.0.0",
      port: settings.PORT,
      onListen: () => faultLog.write(greeting(settings)),
    }, handler);
  } catch (thrown) {
    return err(
      `Cannot listen on port ${settings.PORT}: ${messageOf(thrown)}. Set PORT to another.`,
    );
  }
  // One request's stray promise must not end everyone's.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    logBug("unhandled rejection", event.reason);
  });
  await stopSignal();
  await Promise.race([
    server.shutdown(),
    new Promise((resolve) => setTimeout(resolve, SHUTDOWN_WAIT_MS)),
  ]);
  return ok(undefined);
}

function greeting({ MCP_PUBLIC_ORIGIN: origin, ENVIRONMENT, GITHUB_CLIENT_ID }: Settings): string {
  const url = `${origin}/mcp`;
  if (ENVIRONMENT !== "development") return `Headway is serving ${url}`;
  const tryIt = GITHUB_CLIENT_ID === undefined ? `Try it in a browser: ${origin}/try\n` : "";
  return `Headway is serving ${url}\n${tryIt}To connect a client:
  claude mcp add --transport http headway ${url}
  codex mcp add headway --url ${url}`;
}
