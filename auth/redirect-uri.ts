export const MAX_URI_LENGTH = 2048;

const LOOPBACK = /^(http:\/\/(?:localhost|127\.0\.0\.1|\[::1\]))(?::\d{1,5})?(?:\/|(?=\?)|$)/;
/** MCP allows only https and loopback, but older Cursor releases have no other way back. */
const CURSOR_CALLBACK = "cursor://anysphere.cursor-mcp/oauth/callback";

/** Whether a code may ever be sent there. */
export function isSafeRedirect(uri: string): boolean {
  const url = URL.parse(uri);
  if (!url || url.username || url.password || uri.length > MAX_URI_LENGTH) return false;
  if (/[^\x21-\x7e]|[#\\]/.test(uri)) return false;
  return uri.startsWith("https://") || LOOPBACK.test(uri) || uri === CURSOR_CALLBACK;
}

/** Whether it leads to a program on the user's device, which any other there could pose as. */
export function isOnDevice(uri: string): boolean {
  return LOOPBACK.test(uri) || uri === CURSOR_CALLBACK;
}

/** Exact, but for a loopback port: native clients take whichever is free (RFC 8252). */
export function isRegisteredRedirect(uri: string, registered: readonly string[]): boolean {
  const withoutPort = (text: string): string => text.replace(LOOPBACK, "$1/");
  return isSafeRedirect(uri) && registered.map(withoutPort).includes(withoutPort(uri));
}
