const FLUSH_MS = 100;

/** Writes lines in batches: one write a request would cost a tenth of the request. */
export function batchedLog(
  write: (text: string) => void,
): { log(line: string): void; flush(): void } {
  const lines: string[] = [];
  function flush(): void {
    if (lines.length > 0) write(lines.splice(0).join("\n"));
  }
  return { flush, log: (line) => void (lines.push(line) === 1 && setTimeout(flush, FLUSH_MS)) };
}
