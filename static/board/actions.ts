import { createContext } from "preact";
import type { Candidate, Result } from "../../domain/result.ts";

/** Repeats the call; or the reason that it cannot be repeated. */
export type Refresh = Result<() => void, string>;

/** What the Board can ask of its host. Each is missing where the host or the answer rules it out. */
export interface Actions {
  /** Asks again, about one of a refusal's candidates. */
  choose?(candidate: Candidate): void;
  /** Adds the list's further pages to the answer. */
  loadMore?(): void;
  isLoadingMore?: boolean;
  /** Whether the answer has only part of one of its lists. */
  isCut?(list: string): boolean;
  /** A list whole, for the one that has pages. */
  everyRow?(
    list: string,
  ): ((onPage: (rows: number) => void) => Promise<Result<object[], string>>) | undefined;
  /** Shows another answer about the same city or trips, with a way `back`. */
  open?(tool: string, args: Record<string, unknown>): void;
  back?(): void;
  /** Resolves to whether the host took the file. */
  save?(name: string, mimeType: string, text: string): Promise<boolean>;
}

export const HostActions = createContext<Actions>({});
