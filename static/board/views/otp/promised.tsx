/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import type { Summary } from "../../../../otp/measure/schemas/answers.ts";
import type { Score } from "../../../../otp/measure/schemas/parts.ts";
import { Figures } from "../../parts/figures.tsx";
import { Tag } from "../../parts/tag.tsx";
import { figure } from "../../wording.ts";

/** What the timetable promised, beside what ran. Nothing without a timetable. */
export function Promised({ score }: { score: Score }): JSX.Element | null {
  if (typeof score.scheduled_trips !== "number") return null;
  return (
    <Figures
      of={{
        "Trips promised": figure(score.scheduled_trips),
        "Delivered": figure(score.delivered_pct, "%"),
        "Missing": figure(score.missing_trips),
      }}
    />
  );
}

export function Verdict({ contract }: Pick<Summary, "contract">): JSX.Element | null {
  if (!contract) return null;
  const { name, met, text } = contract;
  return (
    <ul class="cards">
      <li>
        <p class="lead">
          <strong class="grow">{name ?? "The contract"}</strong>
          {met === true && <Tag tone="good" icon="check">Target met</Tag>}
          {met === false && <Tag tone="bad" icon="warning">Target missed</Tag>}
          {met === null && <Tag icon="unknown">No verdict</Tag>}
        </p>
        <p>{text}</p>
      </li>
    </ul>
  );
}
