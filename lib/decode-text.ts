import iconv from "iconv-lite";
import { detect } from "jschardet";

/** A file that is mostly ids and numbers gives too little to tell more encodings apart. */
const ENCODINGS = ["ascii", "utf-8", "utf-16", "windows-1252"];

export interface TextDecoding {
  write(piece: Uint8Array): string;
}

/** Decodes a file piece by piece, in the encoding that the library finds in its first bytes. */
export function decoderFor(head: Uint8Array): TextDecoding {
  const { encoding } = detect(head, { detectEncodings: ENCODINGS });
  return iconv.getDecoder(!encoding || encoding === "ascii" ? "utf-8" : encoding);
}

export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes).write(bytes);
}
