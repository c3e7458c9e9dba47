// The public contract, as literals. Programs depend on every name here: add to it, never edit it.
import assert from "node:assert/strict";
import { startHeadway } from "../support/headway.ts";

const PINNED = JSON.parse(Deno.readTextFileSync(new URL("contract.json", import.meta.url)));

/** One line for each field: its path, `?` if it may be absent, and its types. */
function fieldsOf(schema, prefix = "") {
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const options = field.anyOf ?? [field];
    const types = options.map((one) =>
      one.enum?.join("/") ?? (one.items ? `${one.items.type}[]` : [one.type].flat().join("|"))
    );
    const nested = options.flatMap((one) => fieldsOf(one.items ?? one, `${prefix}${name}.`));
    return [
      `${prefix}${name}${schema.required?.includes(name) ? "" : "?"} ${types.join("|")}`,
      ...nested,
    ];
  });
}

Deno.test("tools keep their names, arguments and result fields", async () => {
  await using headway = await startHeadway();
  const { tools } = (await headway.rpc("tools/list")).result;
  const listed = tools.map((
    { name, inputSchema, outputSchema },
  ) => [name, { in: fieldsOf(inputSchema), out: fieldsOf(outputSchema) }]);
  assert.deepEqual(Object.fromEntries(listed), PINNED);
});

Deno.test("every tool is declared in full, with flat schemas and bounded arguments", async () => {
  await using headway = await startHeadway();
  const { tools, resultType, ttlMs, cacheScope } = (await headway.rpc("tools/list")).result;
  assert.deepEqual([tools.length, resultType, ttlMs, cacheScope], [
    28,

    "complete",
    3_600_000,
    "public",
  ]);
  for (
    const [index, { name, title, description, annotations, inputSchema, outputSchema, _meta }]
      of tools.entries()
  ) {
    assert.ok(title && description && name.length <= 30, name);
    assert.deepEqual(annotations, {
      title,
      readOnlyHint: true,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: index < 20,
    });
    assert.deepEqual([inputSchema.type, outputSchema.type, _meta.ui.resourceUri], [
      "object",
      "object",
      "ui://headway/transit-board.html",
    ]);
    assert.ok(outputSchema.required.includes("warnings"), name);
    assert.doesNotMatch(JSON.stringify(outputSchema), /"additionalProperties":false|"\$ref"/, name);
    for (
      const [argument, { type, maxLength, maximum, maxItems, enum: values }] of Object.entries(
        inputSchema.properties,
      )
    ) {
      assert.ok(
        type === "boolean" || values || maxLength <= 200 || maximum !== undefined || maxItems ||
          ["file", "profile", "gtfs"].includes(argument),
        `${name} ${argument}`,
      );
    }
  }
});

Deno.test("resources and prompts keep their names and arguments", async () => {
  await using headway = await startHeadway();
  const list = async (method) => (await headway.rpc(method)).result;
  assert.deepEqual(
    (await list("resources/templates/list")).resourceTemplates.map(({ uriTemplate }) =>
      uriTemplate
    ),
    [
      "transit://stations/{city}/{id}",
      "transit://routes/{city}/{id}",
      "transit://incidents/{city}",
    ],
  );
  assert.deepEqual((await list("resources/list")).resources.map(({ uri }) => uri), [
    "ui://headway/transit-board.html",
  ]);
  const signature = (prompt) =>
    `${prompt.name} ${prompt.arguments.map(({ name, required }) => name + (required ? "" : "?"))}`;
  assert.deepEqual((await list("prompts/list")).prompts.map(signature), [
    "service-briefing city,lineCode?",
    "commute-planner city,fromStation,toStation",
    "commute-check city,fromStation,toStation,arriveBy",
    "ride-along city,train,toStation",
    "accessibility-check stationNames,city?",
    "otp-standup route?,dataset?",
    "morning-briefing dataset?,route?",
  ]);
});
