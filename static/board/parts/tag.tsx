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
