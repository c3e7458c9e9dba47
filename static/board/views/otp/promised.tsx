/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { Summary } from "../../../../otp/measure/schemas/answers.ts";
import type { Score } from "../../../../otp/measure/schemas/parts.ts";
import { Bar } from "../../parts/bar.tsx";
import { Figures } from "../../parts/figures.tsx";
import { GoOn } from "../../parts/go-on.tsx";
import { Tag } from "../../parts/tag.tsx";
import { figure } from "../../wording.ts";

interface PromisedProps {
  score: Score;
  /** What narrows the answer, for the question that lists its missing trips. */
  asked: Record<string, unknown>;
}

/** The question that an answer is to, as far as a further one must repeat it. */
export function askedIn(
  { filter, period }: Pick<Summary, "filter" | "period">,
): PromisedProps["asked"] {
  return { ...period.from && period, ...filter };
}

/** What the timetable promised, beside what ran. Nothing without a timetable. */
export function Promised({ score, asked }: PromisedProps): JSX.Element | null {
  const { scheduled_trips: promised, missing_trips: missing, delivered_pct: delivered } = score;
  if (!promised) return null;
  return (
    <section class="promised">
      <h2>Promised, and what ran</h2>
      <Bar scale={100} value={delivered} />
      <Figures
        of={{
          "Trips promised": figure(promised),
          "Delivered": figure(delivered, "%"),
          "Missing": figure(missing),
        }}
      />
      {Boolean(missing) && (
        <GoOn tool="list_late_trips" args={{ ...asked, show: "missing" }}>
          List the missing trips
        </GoOn>
      )}
    </section>
  );
}

export function Verdict({ contract }: Pick<Summary, "contract">): JSX.Element | null {
  if (!contract) return null;
  const { name, met, text, pct, target_pct: target } = contract;
  return (
    <ul class="cards">
      <li class={met === null ? undefined : met ? "good" : "bad"}>
        <p class="lead">
          <strong class="grow">{name ?? "The contract"}</strong>
          {met === true && <Tag tone="good" icon="check">Target met</Tag>}
          {met === false && <Tag tone="bad" icon="warning">Target missed</Tag>}
          {met === null && <Tag icon="unknown">No verdict</Tag>}
        </p>
        <p class="share">
          <b>{figure(pct, "%")}</b> on time{target !== null && `, against ${target}%`}
        </p>
        <Bar scale={100} value={pct} reference={target} colour="var(--tone)" />
        <p class="small">{text}</p>
      </li>
    </ul>
  );
}
