/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { CitiesFound } from "../../../transit/answers/find-city.ts";
import { GoOn } from "../parts/go-on.tsx";
import { Message } from "../parts/message.tsx";
import { Tag } from "../parts/tag.tsx";
import { view } from "../view.ts";
import { capitalised, dotted } from "../wording.ts";

const STATES = { ready: "Ready", loading: "Loading", available: "Opens when asked" };

export const citiesFound = view<CitiesFound>({
  tool: "find_city",
  mark: "cities",
  topic: "Cities",
  title: ({ cities }) => cities.length === 1 ? cities[0].name : `${cities.length || "No"} cities`,
  body: ({ cities }) =>
    cities.length === 0 ? <Message icon="search" title="No city was found" /> : (
      <ul class="cards">
        {cities.map(({ code, name, country, state, agencies }) => (
          <li key={code}>
            <p class="lead">
              <strong>{name}</strong>
              <span class="small grow">
                {country && new Intl.DisplayNames("en", { type: "region" }).of(country)}
              </span>
              <Tag tone={state === "ready" ? "good" : undefined}>{STATES[state]}</Tag>
            </p>
            {agencies.map(({ code, name, isLive, needsKey, licenseUrl }) => (
              <p key={code} class="lead">
                <span class="grow">{capitalised(name)}</span>
                <span class="small">
                  {dotted(
                    isLive ? "Live times" : "Timetable only",
                    needsKey && "more with a key",
                    licenseUrl && `licence at ${URL.parse(licenseUrl)?.host}`,
                  )}
                </span>
              </p>
            ))}
            <GoOn tool="get_line_status" args={{ city: code }} about={`in ${name}`}>
              How it is running
            </GoOn>
          </li>
        ))}
      </ul>
    ),
});
