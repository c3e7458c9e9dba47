import { AwsClient } from "aws4fetch";
import pRetry from "p-retry";
import { StoreFault } from "./blob-store.ts";

const DEADLINE_MS = 15_000;
const RETRIES = { retries: 2, minTimeout: 200, randomize: true };
/** S3's, R2's and Google's hosts that begin with the bucket. Any other takes it as the path's first part. */
const NAMES_BUCKET =
  /^.+\.(s3[.-]|[\da-f]{32}\.(\w+\.)?r2\.cloudflarestorage\.com$|storage\.googleapis\.com$)/;

export interface BucketSettings {
  /** `https://HOST/BUCKET/PREFIX`, `https://BUCKET.s3.HOST/PREFIX` or `s3://BUCKET/PREFIX`. */
  url: string;
  region: string;
  /** Without these, requests are unsigned, which is enough to read a public bucket. */
  accessKeyId?: string;
  secretAccessKey?: string;
  fetch: typeof fetch;
  deadlineMs?: number;
}

interface Reply {
  status: number;
  headers: Headers;
  body: Uint8Array;
}

/** A fault that another attempt may get past. A hang is none, as each attempt would take as long. */
class Passing extends StoreFault {}

/** The four calls of S3 that history needs, under one prefix. Failures are thrown as `StoreFault`. */
export class Bucket {
  readonly #root: string;
  readonly #prefix: string[];
  readonly #signer?: AwsClient;

  constructor(private readonly settings: BucketSettings) {
    const { region, accessKeyId, secretAccessKey } = settings;
    const url = new URL(
      settings.url.replace(/^s3:\/\/([^/]+)/, `https://s3.${region}.amazonaws.com/$1`),
    );
    const path = url.pathname.split("/").filter(Boolean).map(decodeURIComponent);
    const bucketParts = NAMES_BUCKET.test(url.hostname) ? 0 : 1;
    this.#root = [url.origin, ...path.slice(0, bucketParts)].join("/");
    this.#prefix = path.slice(bucketParts);
    if (accessKeyId && secretAccessKey) {
      this.#signer = new AwsClient({ accessKeyId, secretAccessKey, region, service: "s3" });
    }
  }

  /** The names of the files in a folder. */
  async list(folder: string): Promise<string[]> {
    const prefix = [...this.#prefix, folder, ""].join("/");
    const names: string[] = [];
    let token = "";
    do {
      const from = token && `&continuation-token=${encodeURIComponent(token)}`;
      const url = `${this.#root}?list-type=2&prefix=${encodeURIComponent(prefix)}${from}`;
      const xml = new TextDecoder().decode(accepted(await this.#send("GET", url)));
      // Anything else, such as a proxy's page, must not read as an empty history.
      if (!xml.includes("</ListBucketResult>")) throw fault("did not answer as S3 does");
      names.push(...[...xml.matchAll(/\/([\w.-]+)<\/Key>/g)].map(([, name]) => name));
      token = /<NextContinuationToken>([^<]+)</.exec(xml)?.[1] ?? "";
    } while (token);
    return names;
  }

  /** Undefined when there is no such file. */
  async get(key: string): Promise<Uint8Array | undefined> {
    const reply = await this.#send("GET", this.#urlOf(key));
    return reply.status === 404 ? undefined : acceptedForFile(reply);
  }

  async put(key: string, body: Uint8Array<ArrayBuffer>): Promise<void> {
    acceptedForFile(await this.#send("PUT", this.#urlOf(key), body));
  }

  async remove(key: string): Promise<void> {
    const reply = await this.#send("DELETE", this.#urlOf(key));
    if (reply.status !== 404) accepted(reply);
  }

  #urlOf(key: string): string {
    return [this.#root, ...this.#prefix.map(encodeURIComponent), key].join("/");
  }

  #send(method: string, url: string, body?: Uint8Array<ArrayBuffer>): Promise<Reply> {
    return pRetry(async () => {
      const reply = await this.#sendOnce(method, url, body);
      if (isPassing(reply.status)) accepted(reply);
      return reply;
    }, { ...RETRIES, shouldRetry: ({ error }) => error instanceof Passing });
  }

  async #sendOnce(method: string, url: string, body?: Uint8Array<ArrayBuffer>): Promise<Reply> {
    const init: RequestInit = { method, body, redirect: "manual" };
    const request = await this.#signer?.sign(url, init) ?? new Request(url, init);
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), this.settings.deadlineMs ?? DEADLINE_MS);
    try {
      const response = await this.settings.fetch(request, { signal: controller.signal });
      return {
        status: response.status,
        headers: response.headers,
        body: new Uint8Array(await response.arrayBuffer()),
      };
    } catch {
      throw controller.signal.aborted
        ? fault("did not answer in time")
        : new Passing(fault("could not be reached").message);
    } finally {
      clearTimeout(timer);
    }
  }
}

function isPassing(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

function accepted({ status, body }: Reply): Uint8Array {
  if (status >= 200 && status < 300) return body;
  const code = /<Code>(\w{1,60})</.exec(new TextDecoder().decode(body))?.[1];
  const advice = isPassing(status)
    ? undefined
    : "Check HISTORY_BUCKET_URL, AWS_REGION and the access key.";
  const { message } = fault(`answered HTTP ${status}${code ? ` (${code})` : ""}`, advice);
  throw isPassing(status) ? new Passing(message) : new StoreFault(message);
}

/** S3 tags every file that it gives or takes, and a proxy's page must pass for neither. */
function acceptedForFile(reply: Reply): Uint8Array {
  const body = accepted(reply);
  const isPage = reply.headers.get("content-type")?.includes("html") ||
    /^\s*</.test(new TextDecoder().decode(body.subarray(0, 100)));
  if (isPage || !reply.headers.has("etag")) throw fault("did not answer as S3 does");
  return body;
}

function fault(what: string, advice = "Try again shortly."): StoreFault {
  return new StoreFault(`The history bucket ${what}. ${advice}`);
}
