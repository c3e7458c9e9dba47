import assert from "node:assert/strict";
import { createRequestStateCodec } from "@modelcontextprotocol/server";
import { StationChoice } from "../../mcp/station-choice.ts";
import { startHeadway } from "../support/headway.ts";
import { startWithAgency } from "../support/pretend-agency.ts";

const KEY = "k".repeat(32);
const CAN_ASK = { capabilities: { elicitation: {} } };
const VAGUE = { name: "get_station_predictions", arguments: { city: "nyc", stationName: "86 St" } };
const choose = (stationId) => ({ station: { action: "accept", content: { stationId } } });

Deno.test("station choice", async (t) => {
  await using headway = await startWithAgency({ settings: { MCP_REQUEST_STATE_KEY: KEY } });
  const send = (params, server = headway) => server.rpc("tools/call", params, CAN_ASK);
  const { requestState } = (await send(VAGUE)).result;
  const retry = { ...VAGUE, requestState, inputResponses: choose("Q04") };

  await t.step("works on any instance with the same key, and on no other", async () => {
    await using twin = await startHeadway({
      ...headway.agency.settings,
      MCP_REQUEST_STATE_KEY: KEY,
    });
    await using stranger = await startHeadway(headway.agency.settings);
    assert.equal(
      (await send({ ...retry, arguments: { stationName: "86 St", city: "nyc" } }, twin)).result
        .structuredContent.station,
      "Q04",
    );
    assert.equal((await send(retry, stranger)).error.code, -32_602);
  });
  await t.step("refuses what was not offered, declined, or meant for another call", async () => {
    for (
      const [change, refusal] of [
        [{ inputResponses: choose("636") }, /not offered/],
        [{ inputResponses: { station: { action: "decline" } } }, /did not choose/],
        [{ arguments: { ...VAGUE.arguments, line: "Q" } }, /another call/],
        [
          { name: "get_station_transfers", arguments: { city: "nyc", stationId: "86 St" } },
          /another call/,
        ],
        [{ requestState: undefined }, /needs the requestState/],
      ]
    ) {
      const { isError, content } = (await send({ ...retry, ...change })).result;
      assert.ok(isError);
      assert.match(content[0].text, refusal);
    }
  });
  await t.step("lasts five minutes, and cannot be altered", async () => {
    const { p: payload, exp } = JSON.parse(
      atob(requestState.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")),
    );
    assert.ok(Math.abs(exp - Date.now() / 1000 - 300) < 60);
    const expired = await createRequestStateCodec({ key: KEY, ttlSeconds: -1 }).mint(payload);
    for (const state of [expired, requestState.replace("v1.e", "v1.f")]) {
      assert.match(
        (await send({ ...retry, requestState: state })).error.message,
        /Invalid or expired/,
      );
    }
  });
  await t.step("serves every tool that takes a station", async () => {
    for (
      const [name, argument, city] of [
        ["get_station_transfers", "stationId", "dc"],
        ["get_incidents", "station", "dc"],
        ["get_elevator_incidents", "station", "dc"],
        ["find_nearby", "place", "dc"],
        ["get_bus_stops", "near"],
      ]
    ) {
      const call = { name, arguments: { city, [argument]: "Farragut" } };
      const { requestState } = (await send(call)).result;
      assert.ok(
        (await send({ ...call, requestState, inputResponses: choose("C03") })).result
          .structuredContent,
        name,
      );
    }
  });
  await t.step("is not offered to a client that can only open URLs", async () => {
    assert.match(
      await headway.refusal(VAGUE.name, VAGUE.arguments, {
        capabilities: { elicitation: { url: {} } },
      }),
      /Q04/,
    );
  });
});

Deno.test("one user's choice is no good to another", async () => {
  const choice = new StationChoice(KEY);
  const call = { userId: "1", tool: VAGUE.name, args: VAGUE.arguments };
  const { requestState } = await choice.ask(call, {}, {
    argument: "stationName",
    candidates: [{ id: "Q04", label: "86 St" }],
  });
  const state = await choice.verify(requestState);
  const context = { mcpReq: { requestState: () => state, inputResponses: choose("Q04") } };
  assert.deepEqual(choice.settled(call, context).value, { stationName: "Q04" });
  assert.match(choice.settled({ ...call, userId: "2" }, context).error.message, /another call/);
});
