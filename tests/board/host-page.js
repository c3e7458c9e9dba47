// The chat app's side, bundled for the browser: the SDK's bridge around a real MCP client.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const INFO = { name: "pretend-host", version: "1" };
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

const client = new Client(INFO);
const connected = client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)))
  .then(() => client.listTools());

const pages = {};

/** Puts the Board that the tool names in a new frame. `host.bridge` then speaks to it. */
async function mount({ name, theme, font, namesTool = true, callsTools = true, isHelpful }) {
  await host.bridge?.close();
  const tool = (await connected).tools.find((one) => one.name === name);
  const uri = tool._meta.ui.resourceUri;
  const [page] = (pages[uri] ??= await client.readResource({ uri })).contents;
  const frame = Object.assign(document.createElement("iframe"), { title: "Board" });
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; border: 0";
  document.body.replaceChildren(frame);
  const hostContext = {
    theme,
    ...namesTool && { toolInfo: { tool } },
    ...font && { styles: { variables: { "--font-sans": font } } },
  };
  const capabilities = {
    ...callsTools && { serverTools: {} },
    ...isHelpful && { downloadFile: {}, updateModelContext: { text: {} } },
  };
  const bridge = new AppBridge(client, INFO, capabilities, { hostContext });
  if (isHelpful) {
    bridge.ondownloadfile = keep;
    bridge.onupdatemodelcontext = keep;
  }
  bridge.onsizechange = ({ height }) => frame.style.height = `${height}px`;
  const ready = new Promise((resolve) => bridge.oninitialized = resolve);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = page.text.replace(
    "<head>",
    `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
  );
  await ready;
  host.bridge = bridge;
}

/** Files to save and notes for the model are only kept, for the test to read. */
function keep(params) {
  host.received.push(params);
  return {};
}

const host = globalThis.host = { client, mount, received: [] };
