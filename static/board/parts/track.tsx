/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";

interface Boarded {
  track?: string | null;
  vehicle?: string | null;
}

/** Where to board, as a sign. A subway's track codes are on none of its signs. */
export function TrackSign({ of: { track, vehicle } }: { of: Boarded }): JSX.Element | null {
  if (!track || vehicle === "subway") return null;
  return (
    <span class="track-sign">
      {placeWord(vehicle)} <b>{track}</b>
    </span>
  );
}

export function placeWord(vehicle: Boarded["vehicle"]): string {
  const words: Record<string, string | undefined> = {
    bus: "Bay",
    ferry: "Berth",
    tram: "Platform",
  };
  return words[vehicle ?? ""] ?? "Track";
}
