import { z } from "zod";
import { type Err, err, ok, type Result } from "../domain/result.ts";
import { DAY, HOUR, MINUTE } from "../lib/clock.ts";
import { withDeadline } from "../lib/deadline.ts";
import type { FetchFrom } from "../lib/fetch-from.ts";
import { publicAddresses, type ResolveHost } from "../lib/public-host.ts";
import { MAX_METADATA_BYTES, readClientMetadata } from "./client-metadata.ts";
import { type Outcome, refuse } from "./errors.ts";
import type { ClientProfile } from "./records.ts";
import { MAX_URI_LENGTH } from "./redirect-uri.ts";
import { hashOf } from "./secrets.ts";
import type { Store } from "./store.ts";

const DEADLINE_MS = 5000;
const MAX_ADDRESSES = 4;
const KEPT_SECONDS = 7 * DAY;

const identitySchema = z.object({
  client_id: z.string(),
  client_name: z.string().min(1),
  client_secret: z.null().optional(),
  client_secret_expires_at: z.null().optional(),
});

interface Failure {
  reason: string;
  /** An outage, rather than a fault in the document. */
  isTemporary: boolean;
}

export interface Network {
  fetchFrom: FetchFrom;
  resolveHost: ResolveHost;
}

/** Whether a client id is the address of a metadata document. */
export function isDocumentUrl(clientId: string): boolean {
  const url = URL.parse(clientId);
  // Judged as text, since parsing hides dot segments and empty fragments or user names.
  return url !== null && url.pathname !== "/" && clientId.length <= MAX_URI_LENGTH &&
    /^https:\/\/[^/?@]+\//.test(clientId) && !/[^\x21-\x7e]|[#\\]/.test(clientId) &&
    !/\/(\.|%2e){1,2}(\/|$)/i.test(clientId.split("?")[0]);
}

/** A client's metadata document: from the store while fresh, or while its host is in trouble. */
export async function loadClientDocument(
  url: string,
  store: Store,
  network: Network,
): Promise<Outcome<ClientProfile>> {
  const id = hashOf(url);
  const [{ value: copy }] = await store.read(["document", id]);
  if (copy && copy.freshUntil > store.now()) return ok(copy);

  const fetched = await withDeadline(DEADLINE_MS, (signal) => download(url, network, signal))
    .catch(() => unreachable());
  if (!fetched.ok) {
    const { reason, isTemporary } = fetched.error;
    if (copy && isTemporary) return ok(copy);
    // Its owner withdrew or broke it, so a later outage must not bring the old one back.
    if (copy) await store.write([["document", id]]);
    return refuse("invalid_client", `The app's metadata document cannot be used. ${reason}`);
  }
  const { profile, freshSeconds } = fetched.value;
  await store.write([["document", id, {
    ...profile,
    freshUntil: store.inSeconds(freshSeconds),
    expiresAt: store.inSeconds(KEPT_SECONDS),
  }]]);
  return ok(profile);
}

async function download(
  url: string,
  { fetchFrom, resolveHost }: Network,
  signal: AbortSignal,
): Promise<Result<{ profile: ClientProfile; freshSeconds: number }, Failure>> {
  const addresses = await publicAddresses(new URL(url).hostname, resolveHost);
  // Worded as a failed look-up is, so that callers cannot learn which private names exist.
  if (addresses.length === 0) return unreachable();
  const headers = { Accept: "application/json", "User-Agent": "Headway" };
  const response = await fetchFrom(addresses.slice(0, MAX_ADDRESSES), url, {
    headers,
    redirect: "manual",
    signal,
  });
  const { status } = response;
  const isJson = /^application\/([\w.-]+\+)?json\b/i.test(
    response.headers.get("content-type") ?? "",
  );
  if (status !== 200 || !isJson) {
    await response.body?.cancel();
    const reason = status === 200 ? "It is not JSON." : `Its address answered ${status}.`;
    const isOutage = status === 403 || status === 429 || status >= 500;
    return isOutage ? unreachable(reason) : unusable(reason);
  }
  const text = await readCapped(response);
  if (text === undefined) return unusable(`It is over ${MAX_METADATA_BYTES} bytes.`);
  const profile = readDocument(url, text);
  if (!profile.ok) return profile;
  return ok({ profile: profile.value, freshSeconds: freshSecondsOf(response.headers) });
}

async function readCapped(response: Response): Promise<string | undefined> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_METADATA_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new Blob(chunks).text();
}

function readDocument(url: string, text: string): Result<ClientProfile, Failure> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return unusable("It is not JSON.");
  }
  if (identitySchema.safeParse(json).data?.client_id !== url) {
    return unusable("It needs its own address as client_id, a client_name, and no secret.");
  }
  const metadata = readClientMetadata(json);
  if (!metadata.ok) return unusable(metadata.error.description);
  const [preferred = "none", ...others] = metadata.value.authMethods;
  if (preferred.startsWith("client_secret") || ![preferred, ...others].includes("none")) {
    return unusable("It must offer the token endpoint authentication method none.");
  }
  return ok(metadata.value.profile);
}

function freshSecondsOf(headers: Headers): number {
  const control = headers.get("cache-control") ?? "";
  const asked = /no-(store|cache)/i.test(control) ? 0 : control.match(/max-age=(\d+)/i)?.[1];
  return Math.min(Math.max(Number(asked ?? HOUR), MINUTE), DAY);
}

function unusable(reason: string): Err<Failure> {
  return err({ reason, isTemporary: false });
}

function unreachable(reason = "No public host answered at its address."): Err<Failure> {
  return err({ reason, isTemporary: true });
}
