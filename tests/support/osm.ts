import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";
import { PbfWriter } from "pbf";
import { getOrInsert } from "../../lib/collections.ts";

const A_BLOCK = 8000;

function message(write) {
  const pbf = new PbfWriter();
  write(pbf);
  return pbf.finish();
}

function blob(type, body) {
  const data = message((pbf) => {
    pbf.writeVarintField(2, body.length);
    pbf.writeBytesField(3, deflateSync(body));
  });
  const header = message((pbf) => {
    pbf.writeStringField(1, type);
    pbf.writeVarintField(3, data.length);
  });
  const length = Buffer.alloc(4);
  length.writeUInt32BE(header.length);
  return [length, header, data];
}

const deltas = (values) => values.map((value, at) => value - (values[at - 1] ?? 0));

function block(writeGroup) {
  const strings = new Map([["", 0]]);
  const number = (text) => getOrInsert(strings, text, () => strings.size);
  const group = message((pbf) => writeGroup(pbf, number));
  return blob(
    "OSMData",
    message((pbf) => {
      pbf.writeBytesField(
        1,
        message((table) =>
          [...strings.keys()].forEach((text) => table.writeBytesField(1, Buffer.from(text)))
        ),
      );
      pbf.writeBytesField(2, group);
    }),
  );
}

/** An `.osm.pbf`. A way's `nodes` are indexes into `nodes`; the ids that they get are past 2^32, as real ones are. */
export function osmPbf(nodes, ways) {
  const idOf = (index) => 2 ** 33 + index;
  const parts = blob("OSMHeader", message((pbf) => pbf.writeStringField(4, "DenseNodes")));
  for (let first = 0; first < nodes.length; first += A_BLOCK) {
    const some = nodes.slice(first, first + A_BLOCK);
    parts.push(...block((group, number) =>
      group.writeBytesField(
        2,
        message((dense) => {
          dense.writePackedSVarint(1, deltas(some.map((_, at) => idOf(first + at))));
          dense.writePackedSVarint(
            8,
            deltas(some.map(({ lat }) => Math.round(lat * 1e7))),
          );
          dense.writePackedSVarint(9, deltas(some.map(({ lon }) => Math.round(lon * 1e7))));
          dense.writePackedVarint(
            10,
            some.flatMap(({ tags = {} }) => [...Object.entries(tags).flat().map(number), 0]),
          );
        }),
      )
    ));
  }
  for (let first = 0; first < ways.length; first += A_BLOCK) {
    parts.push(
      ...block((group, number) =>
        ways.slice(first, first + A_BLOCK).forEach(({ nodes, tags }, at) =>
          group.writeBytesField(
            3,
            message((way) => {
              way.writeVarintField(1, first + at + 1);
              way.writePackedVarint(2, Object.keys(tags).map(number));
              way.writePackedVarint(3, Object.values(tags).map(number));
              way.writePackedSVarint(8, deltas(nodes.map(idOf)));
            }),
          )
        )
      ),
    );
  }
  return Buffer.concat(parts);
}

/** So many metres east and north of a point. */
export const offset = ({ lat, lon }, east, north) => ({
  lat: lat + north / 111_195,
  lon: lon + east / 111_195 / Math.cos(lat * Math.PI / 180),
});

/** Numbered streets and avenues, `blocks` each way from the south-west corner, with `between` nodes along each block. */
export function gridTown(corner, { blocks, meters = 100, between = 0 }) {
  const side = blocks + 1;
  const nodes = Array.from(
    { length: side * side },
    (_, at) => offset(corner, at % side * meters, Math.floor(at / side) * meters),
  );
  const ways = [];
  for (let line = 0; line < side; line++) {
    for (
      const [name, nodeAt, isStreet] of [["Street", (at) => line * side + at, true], [
        "Avenue",
        (at) => at * side + line,
        false,
      ]]
    ) {
      const along = Array.from({ length: side }, (_, at) => [
        nodeAt(at),
        ...Array.from({ length: at < blocks ? between : 0 }, (_, step) => {
          const [far, across] = [(at + (step + 1) / (between + 1)) * meters, line * meters];
          return nodes.push(isStreet ? offset(corner, far, across) : offset(corner, across, far)) -
            1;
        }),
      ]).flat();
      ways.push({ nodes: along, tags: { highway: "residential", name: `${line + 1}th ${name}` } });
    }
  }
  return { nodes, ways };
}
