import type { ImageParameters } from '../../../../contract/delivery.js';
import { fail } from '../../../http/errors.js';
import { maxSide } from '../../../platform/images/index.js';

const maxParameters = 8;
const maxRatio = 50;

type Parser<Value> = (text: string, name: string) => Value;

const ranged =
  (pattern: RegExp, kind: string) =>
  (min: number, max: number): Parser<number> =>
  (text, name) =>
    pattern.test(text) && Number(text) >= min && Number(text) <= max
      ? Number(text)
      : fail(400, `${name} must be ${kind} from ${min} to ${max}`);
const integer = ranged(/^\d+$/, 'a whole number');
const decimal = ranged(/^(\d+\.?\d*|\.\d+)(e-\d+)?$/, 'a number');

const choice =
  <const Value>(values: Record<string, Value>): Parser<Value> =>
  (text, name) =>
    Object.hasOwn(values, text.toLowerCase())
      ? (values[text.toLowerCase()] as Value)
      : fail(400, `${name} must be one of ${Object.keys(values).join(', ')}`);

export const parseBoolean = choice({ true: true, false: false, 1: true, 0: false, yes: true, no: false });

const parsers: { [Name in keyof ImageParameters]-?: Parser<ImageParameters[Name]> } = {
  w: integer(1, maxSide),
  h: integer(1, maxSide),
  fit: choice({ contain: 'contain', cover: 'cover', inside: 'inside', outside: 'outside' }),
  fm: choice({ webp: 'webp', jpg: 'jpg', jpeg: 'jpg', png: 'png', avif: 'avif', auto: 'auto' }),
  q: integer(30, 95),
  dpr: decimal(0.1, 3),
  allowUpscale: parseBoolean,
  focus: choice({ center: 'center', auto: 'auto' }),
  'fp-x': decimal(0, 1),
  'fp-y': decimal(0, 1),
};

const shortNames = new Map<string, string>([
  ...Object.keys(parsers).map((name) => [name, name] as const),
  ...Object.entries({ width: 'w', height: 'h', format: 'fm', quality: 'q', 'focal-x': 'fp-x', 'focal-y': 'fp-y' }),
]);

/** Checks image parameters, from a link or a preset, and gives them their short names. */
export function parseImageParameters(given: [name: string, text: string][]): ImageParameters {
  const unknown = given.map(([name]) => name).filter((name) => !shortNames.has(name));
  if (unknown.length > 0) fail(400, `Unknown params: ${unknown.join(', ')}`);
  if (given.length > maxParameters) fail(400, `At most ${maxParameters} image parameters are allowed`);
  const parameters: Record<string, unknown> = {};
  for (const [name, text] of given) {
    const short = shortNames.get(name) as keyof ImageParameters;
    if (short in parameters) fail(400, `${short} cannot be combined with its alias`);
    parameters[short] = parsers[short](text, name);
  }
  return requireConsistent(parameters);
}

function requireConsistent(parameters: ImageParameters): ImageParameters {
  const { w = 0, h = 0, dpr = 1, fit, focus, 'fp-x': x, 'fp-y': y } = parameters;
  if (w && h && Math.max(w / h, h / w) > maxRatio) fail(400, 'The ratio of w to h must be between 1:50 and 50:1');
  if (Math.max(w, h) * dpr > maxSide) fail(400, `w or h multiplied by dpr must be at most ${maxSide}`);
  if (focus === 'auto' && fit !== 'cover') fail(400, 'focus=auto needs fit=cover');
  if ((x === undefined) !== (y === undefined)) fail(400, 'fp-x and fp-y must be sent together');
  if (x !== undefined && fit !== 'cover') fail(400, 'fp-x and fp-y need fit=cover');
  if (x !== undefined && focus === 'auto') fail(400, 'fp-x and fp-y cannot be combined with focus=auto');
  return parameters;
}

/** The other parameters only modify a variant: alone, they leave the original bytes. */
export const makesVariant = ({ w, h, fm, dpr = 1 }: ImageParameters): boolean => Boolean(w || h || fm) || dpr !== 1;
