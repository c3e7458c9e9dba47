import assert from "node:assert/strict";
import { accessibilityFindings, launchBrowser, needsBrowser } from "../support/browser.ts";
import { startSignIn } from "./sign-in-server.ts";

Deno.test("in Chromium", needsBrowser, async (t) => {
  await using server = await startSignIn();
  const methods: string[] = [];
  await using client = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === "/callback") methods.push(request.method);
    const frame = pathname === "/frame" ? `<iframe src="${searchParams.get("src")}"></iframe>` : "";
    return new Response(`Back in the app${frame}`, { headers: { "content-type": "text/html" } });
  });
  // Another site than the server's 127.0.0.1, as a real client's is.
  const clientOrigin = `http://localhost:${client.addr.port}`;
  const redirect_uri = `${clientOrigin}/callback`;
  await using browser = await launchBrowser();

  await t.step("Allow, with scripts off, passes GitHub and ends at the client by GET", async () => {
    server.restart({ GITHUB_URL: server.github.url.replace("127.0.0.1", "localhost") });
    server.github.callback = {
      iss: `${server.github.url.replace("127.0.0.1", "localhost")}/login/oauth`,
    };
    const page = await browser.newPage({ javaScriptEnabled: false });
    const { url, exchange } = server.request({ redirect_uri });
    await page.goto(url);
    await page.getByRole("button", { name: "Allow" }).click();
    await page.waitForURL(`${redirect_uri}?*`);
    const code = new URL(page.url()).searchParams.get("code")!;
    const { access_token } = await server.post("/token", { ...exchange, code });
    assert.equal((await server.call(access_token)).user.login, "ada");
    assert.deepEqual(methods, ["GET"]);
  });

  await t.step("a second click while GitHub is being asked still ends at the client", async () => {
    const page = await browser.newPage();
    const { url, exchange } = server.request({ redirect_uri });
    await page.goto(url);
    const { x, y } = (await page.getByRole("button", { name: "Allow" }).boundingBox())!;
    const asked = Promise.withResolvers<void>();
    const askedAgain = Promise.withResolvers<void>();
    const askings = [asked, askedAgain];
    server.github.fault = async (path) => {
      if (path !== "/api/user") return undefined;
      askings.shift()?.resolve();
      await askedAgain.promise;
    };
    server.github.requests.length = 0;
    await page.mouse.click(x + 5, y + 5);
    await asked.promise;
    const arrived = page.waitForRequest((request) => request.url().startsWith(redirect_uri));
    await page.mouse.click(x + 5, y + 5);
    const arrival = await arrived;
    server.github.fault = () => undefined;
    const trips = server.github.requests.filter(({ pathname }) => pathname.endsWith("/authorize"));
    assert.equal(trips.length, 2);
    const code = new URL(arrival.url()).searchParams.get("code")!;
    assert.equal((await server.post("/token", { ...exchange, code })).status, 200);
  });

  await t.step("the redirects after Allow may end in a custom scheme", async () => {
    const cursor = "cursor://anysphere.cursor-mcp/oauth/callback";
    const { client_id } = await server.register({ redirect_uris: [cursor] });
    const page = await browser.newPage();
    await page.goto(server.request({ client_id, redirect_uri: cursor }).url);
    const handover = page.waitForRequest((request) => request.url().startsWith(cursor));
    await page.getByRole("button", { name: "Allow" }).click({ noWaitAfter: true });
    assert.match((await handover).url(), /\?code=/);
  });

  await t.step("Deny works by keyboard, in a pop-up that keeps its opener", async () => {
    const page = await browser.newPage();
    await page.goto(clientOrigin);
    const opened = page.waitForEvent("popup");
    await page.evaluate(`void open(${JSON.stringify(server.request({ redirect_uri }).url)})`);
    const popup = await opened;
    await popup.getByRole("button", { name: "Deny" }).press("Enter");
    await popup.waitForURL(`${redirect_uri}?error=access_denied*`);
    assert.equal(await popup.evaluate("opener !== null"), true);
  });

  await t.step("consent cannot be framed", async () => {
    const page = await browser.newPage();
    await page.goto(`${clientOrigin}/frame?src=${encodeURIComponent(server.request().url)}`);
    assert.match(page.frames()[1].url(), /^chrome-error:/);
  });

  await t.step("consent and errors are accessible at 320 px, light and dark", async () => {
    const long = `https://${"long".repeat(15)}.example/${"path".repeat(40)}`;
    const { client_id } = await server.register({
      client_name: "W".repeat(200),
      redirect_uris: [long],
    });
    const page = await browser.newPage({ viewport: { width: 320, height: 640 } });
    for (const fields of [{}, { client_id, redirect_uri: long }, { client_id: "unknown" }]) {
      await page.goto(server.request(fields).url);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 320);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        assert.deepEqual(await accessibilityFindings(page), []);
      }
    }
  });
});
