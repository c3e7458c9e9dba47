/** Fetches an https URL from one of these addresses, without looking its host up again. */
export type FetchFrom = (addresses: string[], url: string, init: RequestInit) => Promise<Response>;

const MAX_CONNECT_BYTES = 4096;

/**
 * `fetch` cannot be told where to connect, except by a proxy. So it is given one on loopback, for
 * one connection, that ignores the name it is asked for. TLS is still checked against that name.
 * The tunnel lasts until `init.signal` is aborted or either end hangs up.
 */
export const fetchThroughTunnel: FetchFrom = async (addresses, url, init) => {
  const host = await connectToAny(addresses, Number(new URL(url).port || 443));
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const client = Deno.createHttpClient({
    proxy: { url: `http://127.0.0.1:${listener.addr.port}` },
    poolMaxIdlePerHost: 0,
  });
  // Whatever breaks the tunnel also fails the fetch, which reports it.
  relay(listener, host, init.signal ?? undefined).catch(() => {});
  try {
    return await fetch(url, { ...init, client });
  } finally {
    listener[Symbol.dispose]();
    client.close();
  }
};

async function connectToAny(addresses: string[], port: number): Promise<Deno.TcpConn> {
  const tries = addresses.map((hostname) => Deno.connect({ hostname, port }));
  const first = await Promise.any(tries);
  for (const other of tries) other.then((conn) => conn === first || conn.close(), () => {});
  return first;
}

async function relay(
  listener: Deno.Listener,
  host: Deno.TcpConn,
  signal: AbortSignal | undefined,
): Promise<void> {
  using far = host;
  using near = await listener.accept();
  await skipConnectRequest(near);
  await near.write(new TextEncoder().encode("HTTP/1.1 200 OK\r\n\r\n"));
  await Promise.all([
    near.readable.pipeTo(far.writable, { signal }),
    far.readable.pipeTo(near.writable, { signal }),
  ]);
}

async function skipConnectRequest(conn: Deno.Conn): Promise<void> {
  const buffer = new Uint8Array(MAX_CONNECT_BYTES);
  let length = 0;
  while (!new TextDecoder().decode(buffer.subarray(0, length)).endsWith("\r\n\r\n")) {
    const read = await conn.read(buffer.subarray(length));
    if (!read) throw new Error("no CONNECT request");
    length += read;
  }
}

/** The same, for http too. With no certificate to check, the address can stand in for the host. */
export const fetchFromAddresses: FetchFrom = async (addresses, url, init) => {
  const target = new URL(url);
  if (target.protocol === "https:") return await fetchThroughTunnel(addresses, url, init);
  const headers = new Headers(init.headers);
  headers.set("host", target.host);
  target.hostname = addresses.find((address) => !address.includes(":")) ?? `[${addresses[0]}]`;
  using client = Deno.createHttpClient({ allowHost: true, poolMaxIdlePerHost: 0 });
  return await fetch(target, { ...init, headers, client });
};
