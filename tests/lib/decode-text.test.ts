import assert from "node:assert/strict";
import iconv from "iconv-lite";
import { decodeText, TextDecoding } from "../../lib/decode-text.ts";

const SAVED_AS = {
  "UTF-8": (text) => iconv.encode(text, "utf-8"),
  "UTF-8 with a mark": (text) => iconv.encode(`\ufeff${text}`, "utf-8"),
  "UTF-16": (text) => iconv.encode(`\ufeff${text}`, "utf-16le"),
  "UTF-16 big-endian": (text) => iconv.encode(`\ufeff${text}`, "utf-16be"),
  "Windows-1252": (text) => iconv.encode(text, "windows-1252"),
};
const NAMES = ["Plain", "Café", "Peña", "Malmö Ø", "St. Mary’s", "A – B", "€5", "Straße"];

function inPieces(bytes, size) {
  const decoder = new TextDecoding();
  let text = "";
  for (let at = 0; at < bytes.length; at += size) {
    text += decoder.write(bytes.subarray(at, at + size), at + size >= bytes.length);
  }
  return text;
}

function assertReadsBack(decode, textWith) {
  for (const [encoding, save] of Object.entries(SAVED_AS)) {
    for (const name of NAMES) {
      const text = textWith(name);
      assert.ok(decode(save(text)) === text, `${name} in ${encoding}`);
    }
  }
}

Deno.test("a short file reads back, with one accent or none", () => {
  assertReadsBack(decodeText, (name) => `id,name\n1,${name}\n`);
  assertReadsBack(decodeText, (name) => `The station in the center of the town is ${name}.`);
  assert.equal(decodeText(new Uint8Array()), "");
});

Deno.test("a long UTF-8 file reads back when its first accent comes late", () => {
  const text = `${"1,Northgate,08:00:00\n".repeat(15_000)}2,Malmö,09:00:00\n`;
  assert.ok(inPieces(new TextEncoder().encode(text), 65_536) === text);
});

Deno.test("a letter may be cut in two between pieces", () => {
  assertReadsBack((bytes) => inPieces(bytes, 101), (name) => `1,${name}\n`.repeat(200));
});

Deno.test("UTF-8 in any script reads back", () => {
  for (const name of ["Łódź", "東京", "Москва", "🚇"]) {
    assert.equal(decodeText(new TextEncoder().encode(`1,${name}\n`)), `1,${name}\n`);
  }
});

Deno.test("the first accent decides, however far in it lies and wherever a piece ends", () => {
  const text = `${"plain,row\n".repeat(30_000)}Côte,Malmö\n`;
  for (const encoding of ["utf-8", "windows-1252"]) {
    for (const size of [8192, 300_002]) {
      assert.equal(inPieces(iconv.encode(text, encoding), size), text);
    }
  }
  assert.equal(
    decodeText(iconv.encode('{ "name": "Night buses" }', "utf-16le")),
    '{ "name": "Night buses" }',
  );
});
