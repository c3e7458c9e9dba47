/** "A, C and E". */
export function listed(items: readonly string[], conjunction = "and"): string {
  if (items.length < 2) return items.join("");
  return `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** "1 train", "3 trains". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A length of time in the unit that a person would use. */
export function duration(seconds: number): string {
  if (seconds < 120) return counted(Math.round(seconds), "second");
  if (seconds < 7200) return counted(Math.round(seconds / 60), "minute");
  if (seconds < 172_800) return counted(Math.round(seconds / 3600), "hour");
  return counted(Math.round(seconds / 86_400), "day");
}

export function distance(meters: number): string {
  return meters < 10_000 ? `${Math.round(meters)} m` : `${Math.round(meters / 1000)} km`;
}

/** Running text: line breaks and runs of spaces become one space. */
export function flattened(text: string): string {
  return text.replace(/[\s\u200b\u200c]+/g, " ").trim();
}

export function shortened(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).trimEnd()}…`;
}

export function clip(text: string, length = 80): string {
  const line = text.slice(0, length + 1).replace(/[\s\p{Cc}]+/gu, " ");
  return (text.length > length ? `${line.slice(0, length - 1)}…` : line).toWellFormed();
}
