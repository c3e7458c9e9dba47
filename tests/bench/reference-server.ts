// What Headway is measured against, on the same SDK and Hono and with the same shortcuts.
// `empty` has one tool that does nothing. `plain` fetches and decodes the eight feeds on each call.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { z } from "zod";
import { inputSchemaFor, outputSchemaFor } from "../../mcp/wire-schema.ts";

const declaration = {
  inputSchema: inputSchemaFor(z.object({ city: z.string(), stationName: z.string() })),
  outputSchema: outputSchemaFor(z.object({})),
};
const answer = Deno.args[0] === "plain" ? await plainBoard() : () => ({});

const mcp = createMcpHandler(() => {
  const server = new McpServer({ name: Deno.args[0], version: "1" });
  server.registerTool("get_station_predictions", declaration, async (args) => {
    const structuredContent = await answer(args);
    return {
      structuredContent,
      content: [{ type: "text", text: JSON.stringify(structuredContent) }],
    };
  });
  return server;
});

const app = new Hono()
  .get("/health", (c) => c.text("ok"))
  .post("/mcp", async (c) => mcp.fetch(c.req.raw, { parsedBody: await c.req.json() }));
Deno.serve({ hostname: "127.0.0.1", port: +Deno.env.get("PORT") }, app.fetch);

async function plainBoard() {
  const { decodeRealtime } = await import("../../transit/feeds/realtime.ts");
  const { TRIP_FEEDS } = await import("../../transit/nyc/lines.ts");
  return async ({ stationName }) => {
    const feeds = await Promise.all(
      TRIP_FEEDS.map(async ({ path }) =>
        decodeRealtime(await (await fetch(`${Deno.env.get("MTA_API_URL")}/nyct%2F${path}`)).bytes())
      ),
    );
    const predictions = feeds.flatMap(({ entity }) => entity).flatMap(({ tripUpdate }) =>
      (tripUpdate?.stopTimeUpdate ?? []).filter(({ stopId }) => stopId.startsWith(stationName))
        .map(({ stopId, arrival }) => ({
          stopId,
          line: tripUpdate.trip.routeId,
          time: Number(arrival?.time),
        }))
    );
    return { predictions: predictions.sort((a, b) => a.time - b.time).slice(0, 12) };
  };
}
