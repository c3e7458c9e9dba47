import assert from "node:assert/strict";
import { Bucket } from "../../db/bucket.ts";

const FILE = { headers: { etag: '"1"' } };
const open = (url, fetch) => new Bucket({ url, region: "auto", fetch });

/** Gives each reply in turn over loopback. A null drops the connection. */
function serving(...replies) {
  let asked = 0;
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () =>
      replies[Math.min(asked++, replies.length - 1)]() ??
        new Response(
          new ReadableStream({ pull: (body) => body.error(new Error("dropped")) }),
          FILE,
        ),
  );
  return {
    bucket: open(`http://127.0.0.1:${server.addr.port}/trains/history`, fetch),
    asked: () => asked,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
const status = (status) => () => new Response("", { status });
const file = () => new Response("PAR1", FILE);

Deno.test("a passing fault is tried again, and a refusal is not", async () => {
  for (const fault of [status(408), status(429), status(502), () => null]) {
    await using s3 = serving(fault, file);
    assert.equal(new TextDecoder().decode(await s3.bucket.get("a.parquet")), "PAR1");
  }
  for (const [code, attempts] of [[503, 3], [403, 1]]) {
    await using s3 = serving(status(code));
    await assert.rejects(s3.bucket.get("a.parquet"), new RegExp(`HTTP ${code}`));
    assert.equal(s3.asked(), attempts);
  }
});

Deno.test("a page with status 200 passes for no file, no list and no write", async () => {
  await using s3 = serving(() => new Response("<html>Sign in to the Wi-Fi</html>", FILE));
  await assert.rejects(s3.bucket.get("a.parquet"), /as S3 does/);
  await assert.rejects(s3.bucket.list("v1"), /as S3 does/);
  await assert.rejects(s3.bucket.put("a.parquet", new Uint8Array(1)), /as S3 does/);
});

Deno.test("the bucket's name is found in the host or in the path", async () => {
  const r2 = `${"0a".repeat(16)}.r2.cloudflarestorage.com`;
  for (
    const root of [
      `https://trains.${r2}/`,
      `https://${r2}/trains`,
      "https://trains.storage.googleapis.com/",
      "https://storage.googleapis.com/trains",
      "https://trains.s3.eu-west-1.amazonaws.com/",
    ]
  ) {
    let asked;
    await open(`${root.replace(/\/$/, "")}/history`, ({ url }) => {
      asked = url;
      return Promise.resolve(new Response("<ListBucketResult></ListBucketResult>"));
    }).list("v1");
    assert.equal(asked, `${root}?list-type=2&prefix=history%2Fv1%2F`);
  }
});
