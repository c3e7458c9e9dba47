import assert from "node:assert/strict";
import { DAY } from "../../lib/clock.ts";
import { withDeadline } from "../../lib/deadline.ts";
import { publicAddresses } from "../../lib/public-host.ts";
import { startSignIn } from "./sign-in-server.ts";

const APP = {
  client_id: "https://app.example/client.json",
  redirect_uri: "https://app.example/cb",
};

function document(fields = {}, headers = {}) {
  const { client_id, redirect_uri } = APP;
  const body = { client_id, client_name: "Timetabler", redirect_uris: [redirect_uri], ...fields };
  return Response.json(body, { headers });
}
const isPublicHost = async (...args) => (await publicAddresses(...args)).length > 0;
const status = (status: number, headers = {}) => new Response(null, { status, headers });

Deno.test("a client signs in by its document, which /token never fetches", async () => {
  await using server = await startSignIn({}, { documents: () => document() });
  assert.match((await server.open(APP)).html, /Timetabler.*described by <b>app\.example/s);
  const { refresh_token } = await server.signIn(APP);
  server.wait(20 * DAY);
  assert.equal((await server.refresh(refresh_token, { client_id: APP.client_id })).status, 200);
  assert.deepEqual(server.fetchedDocuments, [APP.client_id]);
});

Deno.test("a document may prefer private_key_jwt if it offers none, and list other grants", async () => {
  const documents = () =>
    document({
      token_endpoint_auth_method: "private_key_jwt",
      token_endpoint_auth_methods_supported: ["none", "private_key_jwt"],
      grant_types: ["authorization_code", "urn:ietf:params:oauth:grant-type:jwt-bearer"],
      jwks_uri: "https://app.example/jwks.json",
    }, { "content-type": "application/client+json" });
  await using server = await startSignIn({}, { documents });
  assert.ok((await server.signIn(APP)).refresh_token);
  assert.deepEqual(server.fetchedDocuments, [APP.client_id]);
});

Deno.test("a bad document is refused with its reason, and never cached", async () => {
  let reply: Response;
  let requests = 0;
  await using server = await startSignIn({}, { documents: () => (requests++, reply) });
  const json = { headers: { "content-type": "application/json" } };
  const cases: [Response, RegExp][] = [
    [document({ client_id: "https://app.example/other.json" }), /own address/],
    [document({ client_name: undefined }), /client_name/],
    [document({ client_secret: "shared" }), /no secret/],
    [document({ token_endpoint_auth_method: "client_secret_post" }), /method none/],
    [document({ token_endpoint_auth_method: "private_key_jwt" }), /method none/],
    [document({ redirect_uris: "https://app.example/cb" }), /redirect_uris/],
    [document({}, { "content-type": "text/html" }), /not JSON/],
    [new Response("{", json), /not JSON/],
    [new Response(new Blob([" ".repeat(20_000)]).stream(), json), /over 16384 bytes/],
    [status(302, { location: "/moved.json" }), /answered 302/],
    [status(404), /answered 404/],
    [status(403), /answered 403/],
  ];
  for (const [response, reason] of cases) {
    reply = response;
    const page = await server.open(APP);
    assert.equal(page.status, 400);
    assert.match(page.html, reason);
  }
  assert.equal(requests, cases.length);
  assert.deepEqual(await server.dump(), []);
});

Deno.test("a document is fresh for as long as it asks, from a minute to a day", async () => {
  let control: string;
  const documents = () => document({}, { "cache-control": control });
  await using server = await startSignIn({}, { documents });
  const cases = { "max-age=600": 600, "no-store": 60, "max-age=9999999": DAY, public: 3600 };
  for (const [header, seconds] of Object.entries(cases)) {
    control = header;
    server.fetchedDocuments.length = 0;
    await server.open(APP);
    server.wait(seconds - 1);
    await server.open(APP);
    assert.equal(server.fetchedDocuments.length, 1, header);
    server.wait(1);
  }
});

Deno.test("the last good copy outlives a 403 and a restart, but not its withdrawal", async () => {
  let reply = () => document();
  await using server = await startSignIn({}, { documents: () => reply() });
  await server.open(APP);
  server.wait(2 * DAY);
  server.restart();
  for (const [answer, expected] of [[403, 200], [503, 200], [404, 400], [503, 400]]) {
    reply = () => status(answer);
    assert.equal((await server.open(APP)).status, expected, `after ${answer}`);
  }
});

Deno.test("an id that is not a clean https URL with a path is never fetched", async () => {
  await using server = await startSignIn();
  const ids = [
    "http://app.example/client.json",
    "https://app.example",
    "https://app.example/",
    "https://app.example/a/../client.json",
    "https://app.example/a/%2E%2e/client.json",
    "https://app.example/./client.json",
    "https://app.example/client.json#",
    "https://@app.example/client.json",
    "https://claude.ai@app.example/client.json",
    "https://app.example/a\\..\\client.json",
  ];
  for (const client_id of ids) assert.equal((await server.open({ ...APP, client_id })).status, 400);
  assert.deepEqual(server.fetchedDocuments, []);
});

Deno.test("a host that resolves to a private address, or to nothing, is never fetched", async () => {
  const answers = [["93.184.215.14", "10.0.0.8"], [], undefined];
  function resolveHost() {
    const addresses = answers.shift();
    return addresses ? Promise.resolve(addresses) : Promise.reject(new Error("ENOTFOUND"));
  }
  await using server = await startSignIn({}, { resolveHost });
  for (let i = 0; i < 3; i++) assert.match((await server.open(APP)).html, /No public host/);
  assert.deepEqual(server.fetchedDocuments, []);
});

Deno.test("special-use addresses are not public, resolved or written out", async () => {
  const special = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.8 192.0.2.1
    192.168.1.1 198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 100::1
    ::ffff:7f00:1 64:ff9b::a00:1 2001::1 2001:db8::1 2002:a00:1::1 fc00::1 fe80::1 fec0::1 ff02::1`;
  const resolvingTo = (address: string) => () => Promise.resolve([address]);
  for (const address of special.split(/\s+/)) {
    assert.ok(!await isPublicHost("app.example", resolvingTo(address)), address);
    const literal = address.includes(":") ? `[${address}]` : address;
    assert.ok(!await isPublicHost(literal, resolvingTo("93.184.215.14")), literal);
  }
  for (const address of ["93.184.215.14", "2606:2800:21f:cb07::1"]) {
    assert.ok(await isPublicHost("app.example", resolvingTo(address)), address);
  }
});

Deno.test("a deadline ends the wait and aborts the work, even work that never settles", async () => {
  let given: AbortSignal | undefined;
  const never = (signal: AbortSignal) => (given = signal, new Promise(() => {}));
  await assert.rejects(withDeadline(1, never), /no answer within 1 ms/);
  assert.ok(given?.aborted);
});
