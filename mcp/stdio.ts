import { once } from "node:events";
import process from "node:process";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { serverFactory } from "./server.ts";
import type { Services } from "./services.ts";

/** Serves one client, until it closes standard input and the last answer has gone out. */
export async function serveOverStdio(services: Services, stateKey: string): Promise<void> {
  const createServer = serverFactory(stateKey);
  serveStdio(() => createServer({ services, userId: "" }));
  await once(process, "beforeExit");
}
