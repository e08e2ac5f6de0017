type Vector = [number, number, number];
type Matrix = [Vector, Vector, Vector];

/** The x and y of white, red, green and blue. */
export type Chromaticities = [number, number, number, number, number, number, number, number];

export interface ColourSpace {
  chromaticities: Chromaticities;
  /** From a stored value to linear light, both from 0 to 1. */
  toLinear(value: number): number;
}

const d50: Vector = [0.9642, 1, 0.8249];
const bradford: Matrix = [
  [0.8951, 0.2664, -0.1614],
  [-0.7502, 1.7135, 0.0367],
  [0.0389, -0.0685, 1.0296],
];
const curvePoints = 1024;

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const times = (rows: Matrix, vector: Vector) => rows.map((row) => dot(row, vector)) as Vector;
const transpose = (rows: Matrix) => [0, 1, 2].map((at) => rows.map((row) => row[at])) as Matrix;
const xyz = (x: number, y: number): Vector => [x / y, 1, (1 - x - y) / y];

/** How much of each column adds up to `sum`, by Cramer's rule. */
function solve([a, b, c]: Matrix, sum: Vector): Vector {
  const determinant = dot(a, cross(b, c));
  return times([cross(b, c), cross(c, a), cross(a, b)], sum).map((value) => value / determinant) as Vector;
}

/** Full red, green and blue as XYZ, adapted to the D50 white that profiles use. */
function colorants([wx, wy, rx, ry, gx, gy, bx, by]: Chromaticities): Vector[] {
  const primaries: Matrix = [xyz(rx, ry), xyz(gx, gy), xyz(bx, by)];
  const shares = solve(primaries, xyz(wx, wy));
  const from = times(bradford, xyz(wx, wy));
  const to = times(bradford, d50);
  return primaries.map((primary, index) => {
    const cones = times(bradford, primary).map(
      (cone, at) => (cone * (shares[index] ?? 0) * (to[at] ?? 0)) / (from[at] ?? 1),
    );
    return solve(transpose(bradford), cones as Vector);
  });
}

function xyzTag(values: Vector): Buffer {
  const tag = Buffer.alloc(20);
  tag.write('XYZ ');
  for (const [at, value] of values.entries()) tag.writeInt32BE(Math.round(value * 0x10000) | 0, 8 + at * 4);
  return tag;
}

function curveTag(toLinear: ColourSpace['toLinear']): Buffer {
  const tag = Buffer.alloc(12 + curvePoints * 2);
  tag.write('curv');
  tag.writeUInt32BE(curvePoints, 8);
  for (let at = 0; at < curvePoints; at++) {
    tag.writeUInt16BE(Math.round(Math.min(1, toLinear(at / (curvePoints - 1))) * 0xffff), 12 + at * 2);
  }
  return tag;
}

/** A matrix profile (ICC.1:2001-04 §6.3.1), which is the only way to tell libvips of a colour space. */
export function iccProfile({ chromaticities, toLinear }: ColourSpace, isGrey = false): Buffer {
  const curve = curveTag(toLinear);
  const channels = colorants(chromaticities).flatMap((colorant, at): [string, Buffer][] => [
    [`${'rgb'[at]}XYZ`, xyzTag(colorant)],
    [`${'rgb'[at]}TRC`, curve],
  ]);
  const tags: [string, Buffer][] = [
    ['wtpt', xyzTag(d50)],
    ...(isGrey ? [['kTRC', curve] as [string, Buffer]] : channels),
  ];
  const head = Buffer.alloc(132 + tags.length * 12);
  head.write(`\x02\x40\0\0mntr${isGrey ? 'GRAY' : 'RGB '}XYZ `, 8);
  head.write('acsp', 36);
  xyzTag(d50).copy(head, 68, 8);
  head.writeUInt32BE(tags.length, 128);
  let end = head.length;
  for (const [at, [name, data]] of tags.entries()) {
    head.write(name, 132 + at * 12);
    head.writeUInt32BE(end, 136 + at * 12);
    head.writeUInt32BE(data.length, 140 + at * 12);
    end += data.length;
  }
  head.writeUInt32BE(end);
  return Buffer.concat([head, ...tags.map(([, data]) => data)]);
}
