import assert from "node:assert/strict";
import { freePort, spawnHeadway } from "../support/headway.ts";
import { startPretendGitHub } from "../support/pretend-github.ts";
import { oauthClient } from "./visitor.ts";

Deno.test("a server killed in the middle of refreshes restarts with every grant usable", async () => {
  const folder = await Deno.makeTempDir();
  await using _removal = { [Symbol.asyncDispose]: () => Deno.remove(folder, { recursive: true }) };
  await using github = startPretendGitHub();
  const settings = { ...github.settings, PORT: `${freePort()}`, KV_PATH: `${folder}/kv.sqlite` };
  const client = oauthClient(`http://127.0.0.1:${settings.PORT}`);
  const secrets = [github.settings.GITHUB_CLIENT_SECRET];
  let devices = [];
  let log = "";

  for (const killAfter of [10, 25, 40]) {
    await using headway = await spawnHeadway(settings);
    if (devices.length === 0) {
      devices = await Promise.all(Array.from({ length: 12 }, () => client.signIn()));
    }
    let replies = 0;
    await Promise.all(devices.map(async (device) => {
      while (true) {
        const tokens = await client.refresh(device.refresh_token).catch(() => undefined);
        if (!tokens) return;
        assert.equal(tokens.status, 200, tokens.error_description);
        secrets.push(tokens.access_token, tokens.refresh_token);
        // This reply is dropped, so at least one device is left holding a spent token.
        if (++replies === killAfter) return await headway.stop("SIGKILL");
        Object.assign(device, tokens);
      }
    }));
    assert.ok(replies >= killAfter);
    log += headway.output();
  }

  await using restarted = await spawnHeadway(settings);
  for (const device of devices) {
    const renewed = await client.refresh(device.refresh_token);
    for (const token of [device.access_token, renewed.access_token]) {
      assert.equal((await client.call(token)).status, 200);
    }
  }

  // A kill can lose the log's last batch, which a clean stop writes.
  await restarted.stop("SIGTERM");
  log += restarted.output();

  const files = [...Deno.readDirSync(folder)]
    .map(({ name }) => Deno.readTextFileSync(`${folder}/${name}`)).join();
  assert.ok(files.includes("transit:read") && log.includes("/token"));
  for (const secret of [...secrets, ...github.issuedTokens()]) {
    assert.ok(!(files + log).includes(secret.slice(-40)), "a secret was stored or logged");
  }
});
