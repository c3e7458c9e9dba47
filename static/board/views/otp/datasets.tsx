/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../../lib/wording.ts";
import type { Datasets } from "../../../../otp/measure/schemas/answers.ts";
import { Message } from "../../parts/message.tsx";
import { Tag } from "../../parts/tag.tsx";
import { TakeAway } from "../../parts/take-away.tsx";
import { view } from "../../view.ts";
import { dotted, periodOf } from "../../wording.ts";

const DAY_MS = 86_400_000;

type Dataset = Datasets["datasets"][number];

export const datasets = view<Datasets>({
  tool: "list_datasets",
  mark: "datasets",
  topic: "On-time datasets",
  title: ({ datasets }) => counted(datasets.length, "dataset"),
  body({ datasets }) {
    if (datasets.length === 0) {
      return <Message icon="search" title="There is no dataset that you may read" />;
    }
    const days = datasets.flatMap(({ period }) => [period.from ?? [], period.to ?? []].flat())
      .sort();
    const whole = { from: days.at(0) ?? null, to: days.at(-1) ?? null };
    return (
      <div>
        <ul class="cards">
          {datasets.map((dataset) => <Card key={dataset.id} dataset={dataset} whole={whole} />)}
        </ul>
        {days.length > 0 && (
          <p class="small key">Each bar shows the days covered, out of {periodOf(whole)}.</p>
        )}
        <TakeAway name="datasets" rows={datasets} />
      </div>
    );
  },
});

function Card({ dataset, whole }: { dataset: Dataset; whole: Dataset["period"] }): JSX.Element {
  const { id, name, kind, is_sample, period, has_stops } = dataset;
  const start = Date.parse(whole.from ?? "");
  const percent = (ms: number): string =>
    `${100 * ms / (Date.parse(whole.to ?? "") + DAY_MS - start)}%`;
  return (
    <li>
      <p class="lead">
        <strong>{name}</strong>
        {is_sample && <Tag tone="warn" icon="warning">Sample data</Tag>}
        <Tag>{kind === "history" ? "Recorded from live feeds" : "Export"}</Tag>
      </p>
      {period.from && period.to && (
        <span class="bar" aria-hidden="true">
          <i
            class="fill"
            style={{
              minWidth: "4px",

              left: percent(Date.parse(period.from) - start),
              width: percent(Date.parse(period.to) + DAY_MS - Date.parse(period.from)),
            }}
          />
        </span>
      )}
      <p class="small">
        {dotted(periodOf(period), has_stops ? "Each stop" : "Whole trips", `Ask for “${id}”`)}
      </p>
    </li>
  );
}
