import { mapInTurns } from "../../lib/turns.ts";
import definitions from "./gtfs-realtime.json" with { type: "json" };
import type { FeedEntity, FeedMessage, Long, TranslatedString } from "./message-types.ts";
import { type Definitions, protobufDecoder } from "./protobuf-decoder.ts";

/** The year 2200: a later time is milliseconds, or rubbish. */
const LAST_PLAUSIBLE_INSTANT = 7_258_118_400;

/** An agency's own messages, and the fields by which they extend the standard ones. */
export type Extensions = Definitions;

/** Throws unless the body is a whole GTFS-Realtime message. */
export type RealtimeDecoder = (body: Uint8Array) => FeedMessage;

export function realtimeDecoder(extensions: Extensions = {}): RealtimeDecoder {
  return protobufDecoder({ ...definitions, ...extensions }, "FeedMessage") as RealtimeDecoder;
}

export const decodeRealtime: RealtimeDecoder = realtimeDecoder();

/** Rejects unless the body is a whole message. Only what `read` returns is kept of each entity. */
export type RealtimeReader = <T>(
  body: Uint8Array,
  read: (entity: FeedEntity, header: FeedMessage["header"]) => T,
) => Promise<Pick<FeedMessage, "header"> & { entities: T[] }>;

type Outline = Pick<FeedMessage, "header"> & { entity: Uint8Array[] };

/** For feeds of any size: decodes an entity at a time, with other requests in between. */
export function realtimeReader(extensions: Extensions = {}): RealtimeReader {
  const { header, entity } = definitions.FeedMessage.fields;
  const all = {
    ...definitions,
    ...extensions,
    Outline: { fields: { header, entity: { ...entity, type: "bytes" } } },
  };
  const decodeOutline = protobufDecoder(all, "Outline");
  const decodeEntity = protobufDecoder(all, "FeedEntity");
  return async (body, read) => {
    const outline = decodeOutline(body) as Outline;
    const entities = await mapInTurns(
      outline.entity,
      (bytes) => read(decodeEntity(bytes) as FeedEntity, outline.header),
    );
    return { header: outline.header, entities };
  };
}

/** A field's value if it was on the wire; the decoder gives defaults for those that were not. */
export function given<M extends object, K extends keyof M>(
  message: M | null | undefined,
  field: K,
): NonNullable<M[K]> | undefined {
  return message && Object.hasOwn(message, field) ? message[field] ?? undefined : undefined;
}

/** Epoch seconds from a 64-bit field, where zero means absent. */
export function instantOf(
  value: Long | null | undefined,
): number | undefined {
  const sent = typeof value === "number" ? value : value?.toNumber();
  const seconds = sent && sent > LAST_PLAUSIBLE_INSTANT ? Math.floor(sent / 1000) : sent;
  return seconds && seconds > 0 && seconds < LAST_PLAUSIBLE_INSTANT ? seconds : undefined;
}

/** Plain English where there is a choice (some feeds also send `en-html`), then the untagged text. */
export function textOf(text: TranslatedString | null | undefined): string {
  const translations = text?.translation ?? [];
  const english = translations.find(({ language }) => /^en(-(?!html)\w+)?$/i.test(language));
  const untagged = translations.find(({ language }) => !language);
  return (english ?? untagged ?? translations[0])?.text ?? "";
}
