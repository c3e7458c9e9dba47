import type { CallToolRequest, CallToolResult, Tool } from "@modelcontextprotocol/client";
import {
  AppBridge,
  type McpUiDownloadFileRequest,
  PostMessageTransport,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { IDENTITY } from "./server.ts";

const LONGEST_START_MS = 20_000;
const DARK = matchMedia("(prefers-color-scheme: dark)");

/** Loads the Board into `frame` and hosts it as a chat app does, until `signal` ends. */
export async function hostBoard(
  frame: HTMLIFrameElement,
  tool: Tool,
  signal: AbortSignal,
  callTool: (call: CallToolRequest["params"]) => Promise<CallToolResult>,
): Promise<AppBridge> {
  const theme = (): "dark" | "light" => DARK.matches ? "dark" : "light";
  const bridge = new AppBridge(null, IDENTITY, { serverTools: {}, downloadFile: {} }, {
    hostContext: { theme: theme(), toolInfo: { tool } },
  });
  bridge.oncalltool = callTool;
  bridge.onsizechange = ({ height }) => {
    if (height) frame.style.height = `${height}px`;
  };
  bridge.ondownloadfile = ({ contents }) => {
    contents.forEach(save);
    return Promise.resolve({});
  };
  const ready = new Promise<unknown>((resolve, reject) => {
    bridge.oninitialized = resolve;
    // A frame that cannot be loaded says nothing of it.
    setTimeout(reject, LONGEST_START_MS);
  });
  signal.addEventListener("abort", () => bridge.close());
  await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
  // Setting `src` could add a step to the browser's history.
  frame.contentWindow!.location.replace("/apps/transit-board.html");
  await ready;
  DARK.addEventListener("change", () => bridge.sendHostContextChange({ theme: theme() }), {
    signal,
  });
  return bridge;
}

function save(file: McpUiDownloadFileRequest["params"]["contents"][number]): void {
  if (file.type !== "resource" || !("text" in file.resource)) return;
  const { uri, text, mimeType } = file.resource;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: mimeType }));
  link.download = uri.split("/").at(-1)!;
  link.click();
  URL.revokeObjectURL(link.href);
}
