import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { unescape } from "node:querystring";
import { invalid, unavailable } from "../../../domain/errors.ts";
import { type Err, ok, type Result } from "../../../domain/result.ts";
import type { Clock } from "../../../lib/clock.ts";
import { clip } from "../../../lib/wording.ts";
import { LIMITS, megabytes } from "../../limits.ts";
import { EXPORT_NAME, type Snapshot, type Source } from "./source.ts";

const DEADLINE_SECONDS = 120;
const SHORTEST_PAUSE_MS = 5000;
/** The pause after a request, as a multiple of its length, so a large file is fetched seldom. */
const PAUSE_FACTOR = 20;
const LONGEST_PAUSE_MS = 300_000;

/**
 * An export at a URL, downloaded to a temporary file so that it is never whole in memory. The URL
 * may hold a secret, and `fetch`'s errors quote it, so no message here is built from either.
 */
export class RemoteSource implements Source {
  readonly #url: URL;
  readonly #name: string;
  readonly #credentials: Record<string, string> = {};
  readonly #fetch: typeof fetch;
  readonly #clock: Clock;
  #last?: { version: string; conditions: Record<string, string> };
  #pause?: { until: number; failure?: Err };

  constructor(url: URL, fetcher: typeof fetch, clock: Clock) {
    this.#url = new URL(url);
    this.#fetch = fetcher;
    this.#clock = clock;
    if (url.username || url.password) {
      const login = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`);
      this.#credentials.authorization = `Basic ${login.toString("base64")}`;
      this.#url.username = "";
      this.#url.password = "";
    }
    // A last segment that is no file name may be a share token.
    const last = url.pathname.split("/").at(-1)!;
    this.#name = clip(EXPORT_NAME.test(last) ? unescape(last) : url.hostname);
  }

  async fetchIfChanged(knownVersion: string | undefined): Promise<Result<Snapshot | null>> {
    const isKnown = knownVersion !== undefined && knownVersion === this.#last?.version;
    const started = this.#clock();
    if (this.#pause && started < this.#pause.until) {
      if (this.#pause.failure) return this.#pause.failure;
      if (isKnown) return ok(null);
    }
    const result = await this.#download(isKnown ? this.#last?.conditions : undefined);
    const now = this.#clock();
    const pause = result.ok ? Math.min((now - started) * PAUSE_FACTOR, LONGEST_PAUSE_MS) : 0;
    this.#pause = {
      until: now + Math.max(pause, SHORTEST_PAUSE_MS),
      failure: result.ok ? undefined : result,
    };
    if (!result.ok || !result.value || result.value.version !== knownVersion) return result;
    await result.value.release?.();
    return ok(null);
  }

  async #download(conditions?: Record<string, string>): Promise<Result<Snapshot | null>> {
    const signal = AbortSignal.timeout(DEADLINE_SECONDS * 1000);
    try {
      const headers = { ...this.#credentials, ...conditions };
      const response = await this.#fetch(this.#url, { headers, signal });
      const isTooLarge = Number(response.headers.get("content-length")) > LIMITS.bytes;
      if (response.status === 200 && !isTooLarge) return await this.#save(response);
      await response.body?.cancel();
      if (response.status === 304 && conditions) return ok(null);
      return response.status === 200
        ? this.#tooLarge()
        : this.#failure(`it answered HTTP ${response.status}`);
    } catch (thrown) {
      if (signal.aborted) return this.#failure(`it took over ${DEADLINE_SECONDS} seconds`);
      return this.#failure(
        thrown instanceof TypeError
          ? "the connection failed or broke off"
          : "the download could not be kept in the temporary folder",
      );
    }
  }

  async #save(response: Response): Promise<Result<Snapshot>> {
    const path = await Deno.makeTempFile({ prefix: "headway-trips-" });
    const release = (): Promise<void> => Deno.remove(path).catch(() => {});
    const hash = createHash("sha256");
    let bytes = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of response.body ?? []) {
        bytes += chunk.length;
        if (bytes > LIMITS.bytes) return;
        hash.update(chunk);
        yield chunk;
      }
    }
    try {
      await Deno.writeFile(path, ReadableStream.from(measured()));
    } catch (thrown) {
      await release();
      throw thrown;
    }
    if (bytes > LIMITS.bytes) {
      await release();
      return this.#tooLarge();
    }
    const name = this.#name;
    const version = hash.digest("hex");
    this.#last = { version, conditions: conditionsFrom(response.headers) };
    return ok({
      name,
      version,
      files: [{ name, path, bytes }],
      warnings: [],
      contentDigest: () => Promise.resolve(version),
      hasChanged: () => Promise.resolve(false),
      release,
    });
  }

  #failure(cause: string): Err {
    return unavailable(
      `The trips could not be downloaded from ${this.#url.host}: ${cause}. ` +
        "Check the URL in OTP_TRIPS_CSV, and any key in it, then ask again.",
    );
  }

  #tooLarge(): Err {
    return invalid(
      `"${this.#name}" is over the limit of ${megabytes(LIMITS.bytes)}. Export a shorter period.`,
    );
  }
}

function conditionsFrom(headers: Headers): Record<string, string> {
  const tag = headers.get("etag");
  const modified = headers.get("last-modified");
  if (tag) return { "if-none-match": tag };
  // A date counts whole seconds, so it would hide a second change within the one just passed.
  const isSettled = Date.parse(headers.get("date") ?? "") - Date.parse(modified ?? "") > 1000;
  return modified && isSettled ? { "if-modified-since": modified } : {};
}
