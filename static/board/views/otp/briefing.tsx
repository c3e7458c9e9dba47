/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { Briefing } from "../../../../otp/measure/schemas/answers.ts";
import { GoOn } from "../../parts/go-on.tsx";
import { type Look, Tag } from "../../parts/tag.tsx";
import { view } from "../../view.ts";
import { dotted, periodOf } from "../../wording.ts";
import { askedIn, Promised } from "./promised.tsx";
import { ScoreChart } from "./scores.tsx";

const KINDS: Record<Briefing["findings"][number]["kind"], Look & { words: string }> = {
  late: { words: "Late", tone: "bad", icon: "clock" },
  early: { words: "Early", tone: "warn", icon: "clock" },
  missing: { words: "Did not run", tone: "bad", icon: "stop" },
  gap: { words: "Long gap", tone: "warn", icon: "pause" },
  slow: { words: "Slow", tone: "warn", icon: "warning" },
  no_data: { words: "No data", tone: "warn", icon: "unknown" },
  better: { words: "Better", tone: "good", icon: "check" },
};

export const briefing = view<Briefing>({
  tool: "otp_briefing",
  mark: "findings",
  topic: "Operations briefing",
  filters: ["route"],
  isPrintable: true,
  title: ({ period }) => periodOf(period),
  body: ({ summary, overall, usual, usual_period, findings, filter, period }) => (
    <>
      <p class="gist">{summary}</p>
      <Promised score={overall} asked={askedIn({ filter, period })} />
      {findings.length > 0 && (
        <section>
          <h2>Out of the ordinary</h2>
          <ul class="cards findings">
            {findings.map(({ kind, route_id, stop, text, evidence }, at) => (
              <li key={at}>
                <p class="lead">
                  <strong class="grow">{dotted(route_id ?? "Whole network", stop)}</strong>
                  <Tag tone={KINDS[kind].tone} icon={KINDS[kind].icon}>{KINDS[kind].words}</Tag>
                </p>
                <p>{text}</p>
                <GoOn
                  tool={evidence.tool}
                  args={evidence.arguments}
                  about={`for finding ${at + 1}`}
                >
                  See the evidence
                </GoOn>
              </li>
            ))}
          </ul>
        </section>
      )}
      <ScoreChart
        title={usual ? "Against the usual" : "Punctuality"}
        rows={[
          { label: "This period", score: overall },
          ...usual
            ? [{
              label: "Usual",
              score: usual,
              note: `Days of the same kind, ${periodOf(usual_period)}`,
            }]
            : [],
        ]}
      />
    </>
  ),
});
