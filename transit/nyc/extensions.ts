import protobuf from "protobufjs/minimal.js";

/** NYCT and Mercury both extend GTFS-Realtime at this field number. */
const EXTENSION_TAG = 1001 << 3 | 2;
const [VARINT, LENGTH_DELIMITED] = [0, 2];

/** The scalar fields of an extension, by field number. */
export class Extension {
  readonly #fields = new Map<number, number | Uint8Array>();

  /** gtfs-realtime-bindings keeps the fields it does not know, tags included, in `$unknowns`. */
  constructor(message: object | null | undefined) {
    for (const raw of (message as { $unknowns?: Uint8Array[] } | undefined)?.$unknowns ?? []) {
      try {
        const outer = protobuf.Reader.create(raw);
        if (outer.uint32() === EXTENSION_TAG) this.#read(protobuf.Reader.create(outer.bytes()));
      } catch { /* a damaged extension costs only its own fields */ }
    }
  }

  number(field: number): number | undefined {
    const value = this.#fields.get(field);
    return typeof value === "number" ? value : undefined;
  }

  text(field: number): string | undefined {
    const value = this.#fields.get(field);
    return typeof value === "object" ? protobuf.util.utf8.read(value, 0, value.length) : undefined;
  }

  #read(reader: protobuf.Reader): void {
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if ((tag & 7) === VARINT) this.#fields.set(tag >>> 3, Number(reader.uint64()));
      else if ((tag & 7) === LENGTH_DELIMITED) this.#fields.set(tag >>> 3, reader.bytes());
      else reader.skipType(tag & 7);
    }
  }
}
