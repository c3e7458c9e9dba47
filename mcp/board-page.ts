export const BOARD_URI = "ui://headway/transit-board.html";
export const BOARD_MIME_TYPE = "text/html;profile=mcp-app";

/** The Transit Board, as `deno task build` wrote it. */
export function readBoardPage(): Promise<string> {
  return Deno.readTextFile(new URL("../static/transit-board.html", import.meta.url));
}
