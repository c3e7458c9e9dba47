import { Hono } from "hono";
import type { RecorderState } from "../history/record/city-recorder.ts";
import { VERSION } from "../lib/about.ts";
import { readBoardPage } from "../mcp/board-page.ts";
import { PROTOCOL_VERSION } from "../mcp/server.ts";
import { SERVER_NAME } from "../mcp/services.ts";
import { allTools } from "../mcp/tool-lookup.ts";
import type { FeedState } from "../transit/feeds/feed.ts";

export interface OpenCity {
  code: string;
  name: string;
  /** An estimate. */
  megabytes: number;
}

export interface StatusParts {
  openCities(): OpenCity[];
  origin: string;
  signIn: boolean;
  cities: { code: string; name: string }[];
  feedStates(): FeedState[];
  recorderStates(): RecorderState[];
}

/** What the server is, and how its feeds last fared. None of these calls an agency. */
export function statusRoutes(
  { origin, signIn, cities, feedStates, recorderStates, openCities }: StatusParts,
): Hono {
  return new Hono()
    .get(
      "/health",
      (c) =>
        c.json(
          { status: "ok", feeds: feedStates(), recorders: recorderStates(), cities: openCities() },
          200,
          {
            "cache-control": "no-store",
          },
        ),
    )
    .get("/info", async (c) =>
      c.json({
        name: SERVER_NAME,
        version: VERSION,
        protocolVersion: PROTOCOL_VERSION,
        cities,
        tools: (await allTools()).map(({ name }) => name),
        endpoints: {
          mcp: `${origin}/mcp`,
          health: `${origin}/health`,
          board: `${origin}/apps/transit-board.html`,
        },
        authentication: signIn
          ? {
            type: "oauth2",
            scope: "transit:read",
            resourceMetadata: `${origin}/.well-known/oauth-protected-resource/mcp`,
          }
          : { type: "none" },
      }))
    .get("/apps/transit-board.html", async (c) => c.html(await readBoardPage()));
}
