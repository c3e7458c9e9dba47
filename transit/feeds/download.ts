import { err, ok, type Result } from "../../domain/result.ts";
import { USER_AGENT } from "../../lib/about.ts";
import { concatBytes } from "../../lib/collections.ts";
import { PrivateAddress } from "../../lib/fetch-public.ts";

/** How long an agency may take over a live feed, or stay silent in a longer download. */
export const DEADLINE_MS = 5000;
const MAX_FEED_BYTES = 16_000_000;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** `reason` completes "The feed is unavailable: …". It never holds a URL, which may hold a key. */
export interface FeedFailure {
  reason: string;
  status?: number;
  retryAfterSeconds?: number;
  /** What came was refused for what it is, so asking again soon would fetch the same. */
  isLasting?: boolean;
}

export interface DownloadRequest {
  url: string;
  headers?: Record<string, string>;
  maxBytes?: number;
  /** For the whole body, where that may take longer than a live feed. */
  totalMs?: number;
  /** The body is written here, and only its first piece is given back. */
  toFile?: string;
  /** How long it may send nothing, where that is longer than for an agency. */
  silenceMs?: number;
  onBytes?: (received: number, total?: number) => void;
}

export type Download = (
  request: DownloadRequest,
) => Promise<Result<Uint8Array<ArrayBuffer>, FeedFailure>>;

/** GETs with a deadline and a size cap, which a stalled, cut or endless reply cannot get past. */
export function downloadWith(fetcher: typeof fetch, deadlineMs: number = DEADLINE_MS): Download {
  return async (request) => {
    const controller = new AbortController();
    const giveUp = (): void => controller.abort();
    const overall = setTimeout(giveUp, request.totalMs ?? deadlineMs);
    const { silenceMs = deadlineMs } = request;
    let silence = setTimeout(giveUp, silenceMs);
    let response: Response | undefined;
    try {
      const reply = await followRedirects(fetcher, request, controller.signal);
      if (!reply.ok) return reply;
      response = reply.value;
      const { maxBytes = MAX_FEED_BYTES } = request;
      const total = Number(response.headers.get("content-length")) || undefined;
      const tooLarge = err({
        reason: `the reply is over ${maxBytes / 1e6} MB, the limit`,
        isLasting: true,
      });
      if (total && total > maxBytes) return tooLarge;
      using file = request.toFile ? await Deno.create(request.toFile) : undefined;
      const writer = file?.writable.getWriter();
      const parts: Uint8Array[] = [];
      let received = 0;
      for await (const part of response.body ?? []) {
        received += part.length;
        if (received > maxBytes) return tooLarge;
        if (!writer || parts.length === 0) parts.push(part);
        if (writer && !await writer.write(part).then(() => true, () => false)) {
          return err({ reason: "this server's temporary folder is full" });
        }
        request.onBytes?.(received, total);
        clearTimeout(silence);
        silence = setTimeout(giveUp, silenceMs);
      }
      await writer?.close();
      return ok(concatBytes(parts));
    } catch (thrown) {
      if (thrown instanceof PrivateAddress) {
        return err({ reason: "its address leads to a private network" });
      }

      if (controller.signal.aborted) return err({ reason: "the agency did not answer in time" });
      return err({
        reason: response ? "the reply was cut short" : "the agency could not be reached",
      });
    } finally {
      clearTimeout(overall);
      clearTimeout(silence);
      // Frees the connection of a body that was not read to its end.
      controller.abort();
    }
  };
}

/** By hand, because `fetch` would carry a key in any header but `Authorization` to another origin. */
async function followRedirects(
  fetcher: typeof fetch,
  request: DownloadRequest,
  signal: AbortSignal,
): Promise<Result<Response, FeedFailure>> {
  let { url, headers } = request;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await fetcher(url, {
      headers: { "user-agent": USER_AGENT, ...Object.fromEntries(new Headers(headers)) },
      signal,
      redirect: "manual",
    });
    if (response.ok) return ok(response);
    await response.body?.cancel();
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    if (!location) {
      const needsKey = headers !== request.headers && [401, 403].includes(response.status);
      if (!needsKey) return err(refusal(response));
      return err({ reason: "the agency redirected to another origin, where its key is not sent" });
    }
    const next = URL.parse(location, url);
    if (!next || !["http:", "https:"].includes(next.protocol)) {
      return err({ reason: "the agency redirected to something that is not a web address" });
    }
    if (next.origin !== new URL(url).origin) headers = undefined;
    url = next.href;
  }
  return err({ reason: "the agency redirected too many times" });
}

const REFUSALS: Readonly<Record<number, string | undefined>> = {
  404: "has nothing at that address",
  429: "asked for fewer requests",
};

function refusal({ status, headers }: Response): FeedFailure {
  const retryAfter = headers.get("retry-after") ?? "";
  const sentAt = Date.parse(headers.get("date") ?? "");
  const seconds = /^\d+$/.test(retryAfter) ? +retryAfter : (Date.parse(retryAfter) - sentAt) / 1000;
  return {
    reason: `the agency ${
      REFUSALS[status] ?? (status >= 500 ? "is having trouble" : "refused")
    } (HTTP ${status})`,
    status,
    retryAfterSeconds: seconds > 0 ? Math.min(seconds, 86_400) : undefined,
  };
}
