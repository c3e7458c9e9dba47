export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** A failed file operation's cause, without the path that follows it, which is not for callers. */
export function causeOf(thrown: unknown): string {
  return messageOf(thrown).split(" (os error")[0];
}

export function isFileFault(thrown: unknown): boolean {
  return /\(os error \d+\)/.test(messageOf(thrown));
}
