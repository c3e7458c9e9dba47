// A JSON header, then columns of numbers, each in its narrowest type. It opens with no parsing of rows.
import { crc32 } from "node:zlib";
import { readAt } from "./folders.ts";
import { once } from "./memo.ts";
import { sum } from "./statistics.ts";

const TYPES = {
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  f64: Float64Array,
};
/** The header's length, then its checksum. */
const PREFIX_BYTES = 8;
const ALIGNMENT = 8;

export type Column = Uint8Array | Int16Array | Uint16Array | Int32Array | Float64Array;

interface Header<About> {
  about: About;
  columns: [name: string, type: keyof typeof TYPES, length: number, checksum: number][];
}

export interface ColumnFile<About> {
  about: About;
  columns: Record<string, Column>;
}

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
const bytesOf = ({ buffer, byteOffset, byteLength }: Column): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

function narrowestType(values: ArrayLike<number>): keyof typeof TYPES {
  if (values instanceof Uint8Array) return "u8";
  let [least, most] = [0, 0];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value !== (value | 0)) return "f64";
    if (value < least) least = value;
    else if (value > most) most = value;
  }
  if (least >= 0 && most < 2 ** 16) return most < 2 ** 8 ? "u8" : "u16";
  return least >= -(2 ** 15) && most < 2 ** 15 ? "i16" : "i32";
}

export function packColumns<About>(
  about: About,
  columns: Readonly<Record<string, ArrayLike<number>>>,
): Uint8Array<ArrayBuffer> {
  const header: Header<About> = { about, columns: [] };
  const bodies = Object.entries(columns).map(([name, values]) => {
    const type = narrowestType(values);
    const body = bytesOf(values instanceof TYPES[type] ? values : new TYPES[type](values));
    header.columns.push([name, type, values.length, crc32(body)]);
    return body;
  });
  const text = new TextEncoder().encode(JSON.stringify(header));
  const parts = [bytesOf(Int32Array.of(text.length, crc32(text))), text, ...bodies];
  const file = new Uint8Array(sum(parts.map(({ length }) => aligned(length))));
  let at = 0;
  for (const part of parts) {
    file.set(part, at);
    at += aligned(part.length);
  }
  return file;
}

/** The columns are views of the bytes. Throws if they are damaged. */
export function unpackColumns<About>(bytes: Uint8Array): ColumnFile<About> {
  const whole = bytes.byteOffset % ALIGNMENT === 0 ? bytes : new Uint8Array(bytes);
  return open((from, length) => whole.subarray(from, from + length), () => true);
}

/** Reads only the columns that are wanted. Throws if they are damaged. */
export function readColumns<About>(
  path: string,
  isWanted: (name: string) => boolean,
): ColumnFile<About> {
  using file = Deno.openSync(path);
  const { size } = file.statSync();
  return open((from, length) => readAt(file, from, Math.min(length, size - from)), isWanted);
}

function open<About>(
  read: (from: number, length: number) => Uint8Array,
  isWanted: (name: string) => boolean,
): ColumnFile<About> {
  function checked(from: number, length: number, checksum: number): Uint8Array {
    const bytes = read(from, length);
    if (bytes.length !== length || crc32(bytes) !== checksum) {
      throw new Error("the file is damaged");
    }
    return bytes;
  }
  const [headerBytes, checksum] = new Uint32Array(new Uint8Array(read(0, PREFIX_BYTES)).buffer);
  const header: Header<About> = JSON.parse(
    new TextDecoder().decode(checked(PREFIX_BYTES, headerBytes, checksum)),
  );
  const columns: Record<string, Column> = Object.create(null);
  let at = PREFIX_BYTES + aligned(headerBytes);
  for (const [name, type, length, checksum] of header.columns) {
    const size = length * TYPES[type].BYTES_PER_ELEMENT;
    if (isWanted(name)) {
      const { buffer, byteOffset } = checked(at, size, checksum);
      columns[name] = new TYPES[type](buffer as ArrayBuffer, byteOffset, length);
    }
    at += aligned(size);
  }
  return { about: header.about, columns };
}

/** A column of texts. An array is one. */
export interface Texts {
  readonly length: number;
  at(index: number): string | undefined;
}

/** Texts as two columns: all their bytes, and where each text ends. */
export function textColumns(name: string, texts: readonly string[]): Record<string, Column> {
  let end = 0;
  return {
    [name]: new TextEncoder().encode(texts.join("")),
    [`${name} ends`]: Int32Array.from(texts, ({ length }) => end += length),
  };
}

/** The bytes become one string on first use, which costs far less than a string for each text. */
export function textsIn(columns: Record<string, Column>, name: string): Texts {
  const ends = columns[`${name} ends`];
  const whole = once(() => new TextDecoder("utf-8", { ignoreBOM: true }).decode(columns[name]));
  return {
    length: ends.length,
    at: (index) => whole().slice(index > 0 ? ends[index - 1] : 0, ends[index]),
  };
}

export function joined(parts: readonly ArrayLike<number>[]): Int32Array {
  const whole = new Int32Array(sum(parts.map(({ length }) => length)));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
