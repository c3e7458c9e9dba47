import assert from "node:assert/strict";
import { toolNamed } from "../../mcp/tools/all.ts";

/** The headers and body of one request. `legacy` speaks MCP 2025; the rest go on the request. */
export function rpcRequest(method, params = {}, { legacy, capabilities = {}, meta, headers } = {}) {
  const version = legacy ? "2025-11-25" : "2026-07-28";
  const name = params.name ?? params.uri;
  const envelope = legacy ? {} : {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientInfo": { name: "tests", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
  return {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": version,
      ...!legacy && { "mcp-method": method, ...name && { "mcp-name": name } },
      ...headers,
    },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method,
      params: { ...params, _meta: { ...envelope, ...meta } },
    }),
  };
}

/** Speaks MCP on the wire, for tests that need to see it. */
export function rpcClient(url) {
  async function rpc(method, params, options = {}) {
    const response = await fetch(url + (options.path ?? "/mcp"), {
      ...rpcRequest(method, params, options),
      signal: options.signal,
    });
    const text = await response.text();
    const type = response.headers.get("content-type") ?? "";
    const parts = type.includes("event-stream")
      ? text.split("\n").filter((line) => line.startsWith("data: {")).map((line) => line.slice(6))
      : type.includes("json")
      ? [text]
      : [];
    const messages = parts.map((part) => JSON.parse(part));
    return {
      status: response.status,
      headers: response.headers,
      text,
      messages,
      ...messages.at(-1),
    };
  }
  async function result(name, args, options) {
    const reply = await rpc("tools/call", { name, arguments: args }, options);
    assert.ok(reply.result, `${name}: HTTP ${reply.status} ${reply.text}`);
    return reply.result;
  }
  return {
    rpc,
    /** A tool's answer, which must fit its declared schema exactly. */
    async call(name, args = {}, options) {
      const { isError, content, structuredContent } = await result(name, args, options);
      assert.ok(!isError, `${name} ${JSON.stringify(args)}: ${content[0].text}`);
      const { output } = toolNamed(name);
      assert.deepEqual(output.encode(output.parse(structuredContent)), structuredContent);
      return structuredContent;
    },
    /** The text of a tool error. */
    async refusal(name, args = {}, options) {
      const { isError, content } = await result(name, args, options);
      assert.ok(isError, `${name} ${JSON.stringify(args)} should fail: ${content[0].text}`);
      return content[0].text;
    },
  };
}
