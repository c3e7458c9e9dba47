/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { CitiesFound } from "../../../transit/answers/find-city.ts";
import { Message } from "../parts/message.tsx";
import { Tag } from "../parts/tag.tsx";
import { view } from "../view.ts";
import { capitalised, dotted } from "../wording.ts";

const STATES = { ready: "Ready", loading: "Loading", available: "Opens when asked" };

export const citiesFound = view<CitiesFound>({
  tool: "find_city",
  mark: "cities",
  topic: "Cities",
  title: ({ cities }) => cities.length === 1 ? cities[0].name : `${cities.length} cities`,
  body: ({ cities }) =>
    cities.length === 0 ? <Message icon="search" title="No city was found" /> : (
      <ul class="cards">
        {cities.map(({ code, name, state, agencies }) => (
          <li key={code}>
            <p class="lead">
              <strong class="grow">{name}</strong>
              <Tag tone={state === "ready" ? "good" : undefined}>{STATES[state]}</Tag>
            </p>
            {agencies.map(({ code, name, isLive, needsKey, licenseUrl }) => (
              <p key={code}>
                {capitalised(name)}{" "}
                <span class="small">
                  {dotted(
                    isLive ? "Live times" : "Timetable only",
                    needsKey && "more with a key",
                    licenseUrl && `licence at ${URL.parse(licenseUrl)?.host}`,
                  )}
                </span>
              </p>
            ))}
          </li>
        ))}
      </ul>
    ),
});
