import { decodeHTML } from "entities/decode";
import { flattened } from "../../lib/wording.ts";
import { MAX_NOTICE_CHARACTERS } from "./notices.ts";

/** Room for the markup around as much text as a notice may keep. */
const MAX_RAW_CHARACTERS = 10 * MAX_NOTICE_CHARACTERS;
// Only real tags go: agencies also write a line as <6>, and a wait as "<5 min".
const BLOCK_TAG = /<\/?(p|br|div|li|ul|ol|h[1-6]|table|tr|hr|blockquote)\b[^<>]*>/gi;
const INLINE_TAG =
  /<\/?(span|strong|em|font|img|t[dh]|tbody|thead|su[bp]|small|html|body)\b[^<>]*>|<\/?[abiu]>|<[abiu] [^<>]*=[^<>]*>/g;
const UNSEEN = /<(script|style)\b[^]*?(<\/\1>|$)/gi;

/** A notice's lines, without markup. */
export function plainLines(raw: string): string[] {
  const text = raw.slice(0, MAX_RAW_CHARACTERS).replace(UNSEEN, "").replace(BLOCK_TAG, "\n")
    .replace(INLINE_TAG, "");
  return decodeHTML(text).split(/[\r\n]+/).map(flattened).filter(Boolean);
}

/** Lines as running text, without two of them running together. */
export function runningText(lines: readonly string[]): string {
  return lines.map((line, index) =>
    index < lines.length - 1 && /[\p{L}\p{N})]/u.test(line.at(-1)!) ? `${line}.` : line
  ).join(" ");
}
