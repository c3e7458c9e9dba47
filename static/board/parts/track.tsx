/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";

interface Boarded {
  track?: string | null;
  vehicle?: string | null;
}

/** A subway's track codes are on none of its signs. */
export function signedTrack({ track, vehicle }: Boarded): Boarded["track"] {
  return vehicle === "subway" ? undefined : track;
}

/** Where to board, as a sign. */
export function TrackSign({ of }: { of: Boarded }): JSX.Element | null {
  const track = signedTrack(of);
  if (!track) return null;
  return (
    <span class="track-sign">
      {placeWord(of.vehicle)} <b>{track}</b>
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
