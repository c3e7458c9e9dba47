/** How one city's recorder is doing, as `/health` shows it. */
export interface RecorderState {
  city: string;
  /** `standby` while another recorder holds the city. */
  state: "starting" | "recording" | "standby" | "failing";
  failure: string | null;
  /** When a feed last told something new. */
  lastHeard: string | null;
  lastWrite: string | null;
  /** Held in memory until the store takes them. */
  visitsWaiting: number;
  /** Given up because the store failed for too long. Their span is a coverage gap. */
  visitsDropped: number;
}
