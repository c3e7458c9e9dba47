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
  /** Resolves to whether the host took the file. */
  saveCsv?(name: string, csv: string): Promise<boolean>;
}

export const HostActions = createContext<Actions>({});
