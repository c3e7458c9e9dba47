const MOST_PLACES = 3;
const WALL_CLOCK = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d))?/;

/** Formats the digits as written, so that the viewer's own time zone never shifts them. */
function asWritten(iso: string, options: Intl.DateTimeFormatOptions): string {
  const [, date, time = "00:00"] = WALL_CLOCK.exec(iso) ?? [];
  const written = new Date(`${date}T${time}Z`);
  if (Number.isNaN(written.getTime())) return iso;
  return written.toLocaleString(undefined, { ...options, timeZone: "UTC" });
}

export function timeOf(iso: string): string {
  return asWritten(iso, { hour: "numeric", minute: "2-digit" }).replace(" ", "\u00a0");
}

export function dayOf(iso: string): string {
  return asWritten(iso, { weekday: "short", month: "short", day: "numeric" });
}

export function shortDayOf(iso: string): string {
  return asWritten(iso, { month: "short", day: "numeric" });
}

/** The time on the same clock, so many minutes later. */
export function timeAfter(iso: string, minutes: number): string {
  return timeOf(new Date(Date.parse(`${iso.slice(0, 19)}Z`) + 60_000 * minutes).toISOString());
}

export function dateOf(iso: string): string {
  return asWritten(iso, { year: "numeric", month: "short", day: "numeric" });
}

/** With its time where it has one, and with its year where that is not this one. */
export function momentOf(iso: string): string {
  const day = iso.startsWith(`${new Date().getFullYear()}`) ? dayOf(iso) : dateOf(iso);
  return iso.includes("T") ? `${day}, ${timeOf(iso)}` : day;
}

/** Between two times as `timeOf` shows them, which is without their seconds. */
export function minutesBetween(from: string, to: string): number {
  return Math.floor(Date.parse(to) / 60_000) - Math.floor(Date.parse(from) / 60_000);
}

export function offsetOf(iso: string): string {
  return `UTC${/[+-]\d\d:\d\d$/.exec(iso)?.[0].replace("-", "−") ?? ""}`;
}

export function periodOf({ from, to }: { from: string | null; to: string | null }): string {
  if (!from || !to) return "Undated";
  return from === to ? dateOf(from) : `${dateOf(from)} to ${dateOf(to)}`;
}

/** A dash for a figure that is missing, which is not the same as zero. */
export function figure(value: number | null | undefined, unit = ""): string {
  return typeof value !== "number" ? "–" : value.toLocaleString("en").replace("-", "−") + unit;
}

export function signed(value: number | null, unit = ""): string {
  return (value !== null && value > 0 ? "+" : "") + figure(value, unit);
}

/** "mixed_offsets" and "NORTH" become "Mixed offsets" and "North". */
export function inWords(code: string): string {
  return capitalised(code.replaceAll("_", " ").toLowerCase());
}

/** "Toward Largo / New Carrollton". */
export function toward(places: string[]): string {
  const names = [...new Set(places)].sort();
  const more = names.length > MOST_PLACES ? ` and ${names.length - MOST_PLACES} more` : "";
  return `Toward ${names.slice(0, MOST_PLACES).join(" / ")}${more}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The parts that are there, on one line. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** "likely 8:31 – 8:34 AM". */
export function likelyWords({ from, to }: { from: string; to: string }): string {
  const [first, last] = [from, to].map((iso) => new Date(`${iso.slice(0, 16)}Z`));
  const range = new Intl.DateTimeFormat(undefined, {
    hour: "numeric",
    minute: "2-digit",
    timeZone: "UTC",
  });
  const words = from.slice(0, 10) === to.slice(0, 10)
    ? range.formatRange(first, last)
    : `${timeOf(from)} – ${timeOf(to)}`;
  return `likely ${words.replace(/\s/g, "\u00a0")}`;
}

/** "Metro-North 8855", for a vehicle that has a number. */
export function vehicleName(
  { agencyName, trainNumber }: { agencyName?: string | null; trainNumber?: string | null },
): string | undefined {
  return trainNumber
    ? `${agencyName?.replace(/^the /, "") ?? "Train"}\u00a0${trainNumber}`
    : undefined;
}

export function priceOf(amount: number, currency: string): string {
  return new Intl.NumberFormat("en", { style: "currency", currency }).format(amount);
}
