/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { Tool } from "@modelcontextprotocol/client";
import { useState } from "preact/hooks";
import type { Schema } from "../../mcp/text-argument.ts";
import { inWords } from "../board/wording.ts";
import { type FormField, formFieldsOf, TOOL_GROUPS } from "./fields.ts";
import { lastCity, type Question } from "./question.ts";
import type { Server } from "./server.ts";

const FIRST_TOOL = "plan_trip";
/** These stay as they are when the kind of question changes, if they have the same label there. */
const KEPT = ["city", "dataset", "route", "from", "to"];

interface FormProps {
  server: Server;
  /** What the form starts from. */
  question?: Question;
  onAsk(question: Question): void;
}

/** A form for any tool, drawn from its input schema. */
export function ToolForm({ server, question, onAsk }: FormProps): JSX.Element {
  const [{ name, kept }, setChoice] = useState({
    name: question?.tool,
    kept: {} as Record<string, string | undefined>,
  });
  const named = (wanted?: string): Tool | undefined =>
    server.tools.find((one) => one.name === wanted);
  const tool = named(name) ?? named(FIRST_TOOL)!;
  const fields = formFieldsOf(tool);
  const values: Question["values"] = {
    city: lastCity() ?? "",
    ...tool.name === question?.tool && question.values,
    ...Object.fromEntries(
      fields.flatMap(({ name, label }) => kept[label] === undefined ? [] : [[name, kept[label]]]),
    ),
  };
  const isShown = (field: FormField): boolean => field.isShown || Boolean(values[field.name]);
  const folded = fields.filter((field) => !isShown(field));
  const element = (field: FormField): JSX.Element => (
    <Field key={`${tool.name} ${field.name}`} {...field} value={values[field.name]} />
  );
  const grouped = Object.values(TOOL_GROUPS).flat();
  const groups = {
    ...TOOL_GROUPS,
    "Look-ups": server.tools.map((one) => one.name).filter((one) => !grouped.includes(one)),
  };

  function choose({ currentTarget: { form, value } }: { currentTarget: HTMLSelectElement }): void {
    const data = new FormData(form!);
    const typed = fields.filter(({ name }) => KEPT.includes(name)).map((
      { name, label },
    ) => [label, data.get(name)]);
    setChoice({
      name: value,
      kept: { ...kept, ...Object.fromEntries(typed) },
    });
  }

  function submit(event: Event): void {
    event.preventDefault();
    const data = new FormData(event.currentTarget as HTMLFormElement);
    const filled = fields.map(({ name }) => [name, data.getAll(name).join().trim()])
      .filter(([, value]) => value);
    onAsk({ tool: tool.name, values: Object.fromEntries(filled) });
  }

  return (
    <form class="panel" aria-label="Your question" onSubmit={submit}>
      <div class="field">
        <label for="tool">Question</label>
        <select id="tool" value={tool.name} onChange={choose}>
          {Object.entries(groups).map(([label, names]) => (
            <optgroup key={label} label={label}>
              {names.map((one) => <option key={one} value={one}>{named(one)?.title}</option>)}
            </optgroup>
          ))}
        </select>
      </div>
      {fields.filter(isShown).map(element)}
      {folded.length > 0 && (
        <details key={tool.name}>
          <summary>More options</summary>
          {folded.map(element)}
        </details>
      )}
      <datalist id="cities">
        {server.cities.map(({ name }) => <option key={name} value={name} />)}
      </datalist>
      <button type="submit" class="primary">Ask</button>
    </form>
  );
}

function Field(
  { name, schema, label, example, isRequired, value = "" }: FormField & { value?: string },
): JSX.Element {
  const shared = { id: `field-${name}`, name, required: isRequired };
  if (schema.type === "boolean") {
    return (
      <label class="field tick">
        <input {...shared} type="checkbox" value="true" defaultChecked={value === "true"} /> {label}
      </label>
    );
  }
  const several = (schema.items as Schema | undefined)?.enum?.map(String);
  if (several) {
    const ticked = value.split(",").map((one) => one.trim());
    return (
      <fieldset class="field ticks">
        <legend>
          {label} <span>optional</span>
        </legend>
        {several.map((one) => (
          <label class="tick" key={one}>
            <input name={name} type="checkbox" value={one} defaultChecked={ticked.includes(one)} />
            {inWords(one)}
          </label>
        ))}
      </fieldset>
    );
  }
  const choices = schema.enum?.map(String);
  const isHalf = name === "departAt" || name === "arriveBy" && !isRequired;
  return (
    <div class={isHalf ? "field half" : "field"}>
      <label for={shared.id}>{label} {!isRequired && !isHalf && <span>optional</span>}</label>
      {choices
        ? (
          <select {...shared}>
            {[...isRequired ? [] : [""], ...choices].map((choice) => (
              <option key={choice} value={choice} selected={choice === value}>
                {choice && inWords(choice)}
              </option>
            ))}
          </select>
        )
        : (
          <input
            {...shared}
            defaultValue={value}
            placeholder={isHalf && name === "arriveBy" ? "Friday 9am" : example}
            list={name === "city" ? "cities" : undefined}
          />
        )}
    </div>
  );
}
