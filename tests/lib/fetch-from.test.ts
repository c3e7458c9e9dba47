import assert from "node:assert/strict";
import { ROOT } from "../support/headway.ts";

const openssl = (args) => new Deno.Command("openssl", { args }).output();
const hasOpenssl = await openssl(["version"]).then(({ success }) => success, () => false);

Deno.test("a document comes from the checked address, under its own name's certificate", {
  ignore: !hasOpenssl,
}, async () => {
  const folder = await Deno.makeTempDir();
  await openssl(
    `req -x509 -newkey rsa:2048 -nodes -keyout ${folder}/key -out ${folder}/cert -subj /CN=app.invalid
    -addext subjectAltName=DNS:app.invalid -addext basicConstraints=critical,CA:FALSE`.split(/\s+/),
  );
  const [cert, key] = ["cert", "key"].map((name) => Deno.readTextFileSync(`${folder}/${name}`));
  await using host = Deno.serve(
    { hostname: "127.0.0.1", port: 0, cert, key, onListen() {} },
    (request) => new Response(new URL(request.url).hostname + "!".repeat(15_000)),
  );
  // Neither name resolves, so only the given address can have been used.
  const script = `import { fetchThroughTunnel } from "${ROOT}lib/fetch-from.ts";
    for (const name of ["app.invalid", "other.invalid"]) {
      const url = "https://" + name + ":${host.addr.port}/client.json";
      const reply = fetchThroughTunnel(["127.0.0.1"], url, { signal: AbortSignal.timeout(9000) });
      console.log(await reply.then((response) => response.text(), () => "refused"));
    }`;
  const { stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--no-config", "--cert", `${folder}/cert`, script],
  }).output();
  await Deno.remove(folder, { recursive: true });
  const [output, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.equal(output, `app.invalid${"!".repeat(15_000)}\nrefused\n`, errors);
});
