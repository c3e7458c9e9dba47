import {
  type CacheHint,
  type McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceTemplateCallback,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import { notFound } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import { incidents } from "../transit/answers/incidents.ts";
import type { QuestionContext } from "../transit/answers/question-context.ts";
import { routeInfo } from "../transit/answers/route-info.ts";
import { stationRecorder } from "../transit/answers/stations.ts";
import { stationTransfers } from "../transit/answers/transfers.ts";
import { BOARD_MIME_TYPE, BOARD_URI, readBoardPage } from "./board-page.ts";
import type { Completions } from "./completion.ts";
import { guarded, withMessages } from "./run-tool.ts";
import type { Services } from "./services.ts";

const MAX_URI_LENGTH = 400;
const JSON_TYPE = "application/json";

export const LONG_AND_PUBLIC: CacheHint = { ttlMs: 3_600_000, cacheScope: "public" };
const NOT_CACHED: CacheHint = { ttlMs: 0, cacheScope: "private" };

export function registerResources(
  server: McpServer,
  services: Services,
  complete: Completions,
  origin: string | undefined,
): void {
  const reader = (
    body: (context: QuestionContext, id: string) => Result<object> | Promise<Result<object>>,
  ): ReadResourceTemplateCallback =>
  async ({ href }, { city, id = "" }, { mcpReq: { signal } }) => {
    const read = href.length > MAX_URI_LENGTH
      ? notFound("No resource has so long a URI.")
      : await guarded("resources/read", () =>
        services.transit.ask(`${city}`, { signal }, (context) =>
          body(context, decoded(`${id}`))));
    if (read.ok) {
      return { contents: [{ uri: href, mimeType: JSON_TYPE, text: JSON.stringify(read.value) }] };
    }
    const code = read.error.kind === "unavailable"
      ? ProtocolErrorCode.InternalError
      : ProtocolErrorCode.InvalidParams;
    throw new ProtocolError(code, read.error.message, { uri: href.slice(0, MAX_URI_LENGTH) });
  };

  server.registerResource(
    "station",
    new ResourceTemplate("transit://stations/{city}/{id}", {
      list: undefined,
      complete: { city: complete.city, id: complete.stationId },
    }),
    {
      title: "Station",
      description: "A station record and its transfers",
      mimeType: JSON_TYPE,
      cacheHint: LONG_AND_PUBLIC,
    },
    reader(stationBody),
  );
  server.registerResource(
    "route",
    new ResourceTemplate("transit://routes/{city}/{id}", {
      list: undefined,
      complete: { city: complete.city, id: complete.line },
    }),
    {
      title: "Line",
      description: "How a rail line normally runs",
      mimeType: JSON_TYPE,
      cacheHint: LONG_AND_PUBLIC,
    },
    reader(routeInfo),
  );
  server.registerResource(
    "incidents",
    new ResourceTemplate("transit://incidents/{city}", {
      list: undefined,
      complete: { city: complete.city },
    }),
    {
      title: "Incidents",
      description: "The rail notices in effect now",
      mimeType: JSON_TYPE,
      cacheHint: NOT_CACHED,
    },
    reader(incidentsBody),
  );

  // The Board needs no network and no device. Claude refuses a `ui.domain` that is not its own.
  const _meta = {
    ui: { prefersBorder: true, csp: { connectDomains: [], resourceDomains: [] } },
    ...origin && { "openai/widgetDomain": origin },
  };
  server.registerResource(
    "transit-board",
    BOARD_URI,
    {
      title: "Transit Board",
      description: "Shows any tool's result as a picture",
      mimeType: BOARD_MIME_TYPE,
      cacheHint: LONG_AND_PUBLIC,
      _meta,
    },
    async () => ({
      contents: [{ uri: BOARD_URI, mimeType: BOARD_MIME_TYPE, text: await readBoardPage(), _meta }],
    }),
  );
}

async function stationBody(context: QuestionContext, id: string): Promise<Result<object>> {
  const found = context.directory.byId(id);
  if (!found) return notFound(`No station has the id '${id}'. Find one with search_stations.`);
  const walks = await stationTransfers(context, found.station.id);
  if (!walks.ok) return walks;
  const transfers = walks.value.transfers.map((
    { toStationId, toStationName, walkTimeSeconds, transferType },
  ) => (
    { toStationId, toStationName, transferTime: walkTimeSeconds, transferType }
  ));
  return ok({ ...(await stationRecorder(context))(found.station), transfers });
}

async function incidentsBody(context: QuestionContext): Promise<Result<object>> {
  const answer = await incidents(context, { limit: Infinity });
  if (!answer.ok) return answer;
  const { city, incidents: current, freshness, warnings } = answer.value;
  return ok(
    withMessages({ city, fetchedAt: freshness.asOf, incidents: current, freshness }, warnings),
  );
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
