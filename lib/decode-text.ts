import { isAscii } from "node:buffer";
import iconv from "iconv-lite";
import { detect } from "jschardet";
import { concatBytes } from "./collections.ts";

/** A file that is mostly ids and numbers gives too little to tell more encodings apart. */
const ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "windows-1252"];
/** How much the detector is shown, where there is that much. */
const SAMPLE_BYTES = 4096;

/** Decodes a file piece by piece. ASCII tells nothing, so the detector is shown what first is not. */
export class TextDecoding {
  #decoder?: { write(piece: Uint8Array): string };
  #held: Uint8Array = new Uint8Array();

  write(piece: Uint8Array, isLast: boolean): string {
    if (this.#decoder) return this.#decoder.write(piece);
    const bytes = this.#held.length > 0 ? concatBytes([this.#held, piece]) : piece;
    const hasZeros = bytes.includes(0);
    if (!hasZeros && isAscii(bytes)) return new TextDecoder().decode(bytes);
    const start = hasZeros ? 0 : bytes.lastIndexOf(10, bytes.findIndex((byte) => byte > 127)) + 1;
    if (!isLast && bytes.length - start < SAMPLE_BYTES) {
      this.#held = bytes.slice(start);
      return new TextDecoder().decode(bytes.subarray(0, start));
    }
    const { encoding } = detect(bytes.subarray(start), { detectEncodings: ENCODINGS });
    this.#decoder = iconv.getDecoder(!encoding || encoding === "ascii" ? "utf-8" : encoding);
    return this.#decoder.write(bytes);
  }
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoding().write(bytes, true);
}
