import { realtimeReader } from "../../realtime/message.ts";
import type { StopTimeUpdate, TripDescriptor } from "../../realtime/message-types.ts";

const FIELD_NUMBER = 1001;

export const readWithNyct = realtimeReader({
  NyctTripDescriptor: {
    fields: { trainId: { id: 1, type: "string" }, isAssigned: { id: 2, type: "bool" } },
  },
  NyctStopTimeUpdate: {
    fields: { scheduledTrack: { id: 1, type: "string" }, actualTrack: { id: 2, type: "string" } },
  },
  nyctTrip: { id: FIELD_NUMBER, type: "NyctTripDescriptor", extend: "TripDescriptor" },
  nyctStop: { id: FIELD_NUMBER, type: "NyctStopTimeUpdate", extend: "StopTimeUpdate" },
});

export interface NyctTripDescriptor extends TripDescriptor {
  ".nyctTrip"?: { trainId: string; isAssigned: boolean } | null;
}

export interface NyctStopTimeUpdate extends StopTimeUpdate {
  ".nyctStop"?: { scheduledTrack: string; actualTrack: string } | null;
}
