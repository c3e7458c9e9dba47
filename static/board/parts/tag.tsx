/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import { Icon, type IconName } from "./icon.tsx";

export interface Look {
  tone?: "good" | "warn" | "bad";
  icon?: IconName;
}

/** A state in a word or two. The tone only repeats what the words say. */
export function Tag({ tone, icon, children }: Look & { children: ComponentChildren }): JSX.Element {
  return (
    <span class={`tag ${tone ?? ""}`}>
      {icon && <Icon name={icon} />}
      {children}
    </span>
  );
}

/** Under two minutes is on time to a rider. */
export function lateWords(minutes: number | null | undefined): string | undefined {
  return minutes && minutes >= 2 ? `${Math.round(minutes)}\u00a0min late` : undefined;
}

export function Lateness({ minutes }: { minutes: number | null | undefined }): JSX.Element | null {
  const words = lateWords(minutes);
  return words ? <Tag tone="warn" icon="clock">{words}</Tag> : null;
}
