/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import { HostActions } from "../actions.ts";

interface GoOnProps {
  tool: string;
  args: Record<string, unknown>;
  /** What it is about, for those who cannot see what it stands beside. */
  about?: string;
  children: ComponentChildren;
}

/** A further question that this answer leads to. Nothing where the host cannot ask it. */
export function GoOn({ tool, args, about, children }: GoOnProps): JSX.Element | null {
  const { open } = useContext(HostActions);
  if (!open) return null;
  return (
    <button type="button" class="go-on" onClick={() => open(tool, args)}>
      {children}
      {about && <span class="unseen">{` ${about}`}</span>}
    </button>
  );
}
