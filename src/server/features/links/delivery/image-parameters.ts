import type { ImageParameters } from '../../../../contract/image-parameters.js';
import { fail } from '../../../http/errors.js';
import { maxSide } from '../../../platform/images/index.js';
import {
  checkedText,
  choice,
  decimal,
  integer,
  maxRatio,
  oneOf,
  type Parser,
  parseAssetId,
  parseBoolean,
  parseText,
  readAlignment,
  readAuto,
  readColour,
  readCrop,
  readRadii,
  readRatio,
  readRegion,
} from './parameter-values.js';

type Name = keyof ImageParameters;

const maxClassicParameters = 8;
const maxPad = 2000;
/** Of the text's characters, each counted as a square of its size. */
const maxTextPixels = 16_000_000;

export const defaultTextSize = 12;

const classicParsers = {
  w: integer(1, maxSide),
  h: integer(1, maxSide),
  fit: oneOf('contain', 'cover', 'inside', 'outside', 'crop', 'clip', 'max', 'min', 'scale', 'fill', 'fillmax'),
  fm: choice({ webp: 'webp', jpg: 'jpg', jpeg: 'jpg', png: 'png', avif: 'avif', gif: 'gif', auto: 'auto' }),
  q: integer(1, 100),
  dpr: decimal(0.1, 5),
  allowUpscale: parseBoolean,
  focus: oneOf('center', 'auto'),
  'fp-x': decimal(0, 1),
  'fp-y': decimal(0, 1),
};

const parsers: { [Each in Name]-?: Parser<ImageParameters[Each]> } = {
  ...classicParsers,
  crop: checkedText(readCrop),
  ar: checkedText(readRatio),
  auto: checkedText(readAuto),
  rect: checkedText(readRegion),
  trim: oneOf('auto', 'color'),
  'trim-color': checkedText(readColour),
  'trim-tol': decimal(0, 255),
  orient: choice({ 90: 90, 180: 180, 270: 270 }),
  rot: decimal(0, 360),
  'rot-type': oneOf('straighten', 'pivot'),
  flip: oneOf('h', 'v', 'hv'),
  sat: integer(-100, 100),
  sharp: decimal(0, 100),
  blur: integer(0, 2000),
  pad: integer(0, maxPad),
  bg: checkedText(readColour),
  'corner-radius': checkedText(readRadii),
  mask: oneOf('corners'),
  mark: parseAssetId,
  'mark-align': checkedText(readAlignment),
  'mark-pad': integer(0, maxPad),
  'mark-w': decimal(0.001, maxSide),
  'mark-scale': integer(1, 100),
  'mark-alpha': integer(1, 100),
  txt: parseText,
  'txt-size': integer(1, 500),
  'txt-color': checkedText(readColour),
  'txt-align': checkedText(readAlignment),
  'txt-pad': integer(0, maxPad),
  page: integer(1, 100_000),
  at: decimal(0, 86_400),
  ixlib: () => '',
};

const shortNames = new Map<string, string>([
  ...Object.keys(parsers).map((name) => [name, name] as const),
  ...Object.entries({ width: 'w', height: 'h', format: 'fm', quality: 'q', 'focal-x': 'fp-x', 'focal-y': 'fp-y' }),
]);

/**
 * Whether the parameters keep to the names and values of release 1.0. Such links are in use and cached, so they keep
 * its habits: JPEG unless told otherwise, and no `dpr` beside a side. All others follow imgix.
 */
export function isClassic(parameters: ImageParameters): boolean {
  const { fit = 'contain', fm, q = 82, dpr = 1 } = parameters;
  const hasClassicValues =
    ['contain', 'cover', 'inside', 'outside'].includes(fit) && fm !== 'gif' && q >= 30 && q <= 95 && dpr <= 3;
  return hasClassicValues && Object.keys(parameters).every((name) => name in classicParsers);
}

/** Checks each image parameter, from a link or a preset, and gives it its short name. */
export function readImageParameters(given: [name: string, text: string][]): ImageParameters {
  const unknown = given.map(([name]) => name).filter((name) => !shortNames.has(name));
  if (unknown.length > 0) fail(400, `Unknown params: ${unknown.join(', ')}`);
  const parameters: Record<string, unknown> = {};
  for (const [name, text] of given) {
    const short = shortNames.get(name) as Name;
    if (short in parameters) fail(400, `${short} cannot be combined with its alias`);
    parameters[short] = parsers[short](text, name);
  }
  return parameters;
}

/** Refuses parameters that contradict each other, or of which one would have no effect. */
export function requireConsistent(parameters: ImageParameters): ImageParameters {
  const { w = 0, h = 0, dpr = 1 } = parameters;
  if (w && h && Math.max(w / h, h / w) > maxRatio) fail(400, 'The ratio of w to h must be between 1:50 and 50:1');
  if (Math.max(w, h) * dpr > maxSide) fail(400, `w or h multiplied by dpr must be at most ${maxSide}`);
  if (isClassic(parameters)) requireClassicRules(parameters);
  else {
    requireCompanions(parameters);
    requireOneFocus(parameters);
    requireModestSizes(parameters);
  }
  return parameters;
}

function requireClassicRules(parameters: ImageParameters): void {
  const { fit, focus, 'fp-x': x, 'fp-y': y } = parameters;
  if (Object.keys(parameters).length > maxClassicParameters) {
    fail(400, `At most ${maxClassicParameters} image parameters are allowed`);
  }
  if (focus === 'auto' && fit !== 'cover') fail(400, 'focus=auto needs fit=cover');
  if ((x === undefined) !== (y === undefined)) fail(400, 'fp-x and fp-y must be sent together');
  if (x !== undefined && fit !== 'cover') fail(400, 'fp-x and fp-y need fit=cover');
  if (x !== undefined && focus === 'auto') fail(400, 'fp-x and fp-y cannot be combined with focus=auto');
}

function requireCompanions(parameters: ImageParameters): void {
  for (const name of Object.keys(parameters)) {
    const companion = name === 'mask' ? 'corner-radius' : /^(mark|txt|trim|rot)-/.exec(name)?.[1];
    if (companion && !(companion in parameters)) fail(400, `${name} needs ${companion}`);
  }
  if ('mark-w' in parameters && 'mark-scale' in parameters) fail(400, 'mark-w cannot be combined with mark-scale');
  if (parameters.ar && !/^(crop|min|cover|fill|fillmax|scale)$/.test(parameters.fit ?? '')) {
    fail(400, 'ar needs a fit that sets both sides, such as crop or fill');
  }
}

function requireOneFocus({ fit, crop, focus, 'fp-x': x, 'fp-y': y }: ImageParameters): void {
  const hasPoint = x !== undefined || y !== undefined;
  const given = [crop && 'crop', focus && 'focus', hasPoint && crop !== 'focalpoint' && 'fp-x or fp-y'].filter(Boolean);
  if (given.length > 1) fail(400, `${given[0]} cannot be combined with ${given[1]}`);
  if (given.length > 0 && !/^(crop|min|cover)$/.test(fit ?? '')) fail(400, `${given[0]} needs fit=crop or fit=min`);
}

function requireModestSizes({ w, h, pad = 0, dpr = 1, txt = '', 'txt-size': size = defaultTextSize }: ImageParameters) {
  if ([w, h].some((side) => side !== undefined && side <= 2 * pad)) fail(400, 'pad must be less than half of w and h');
  if (pad * dpr > maxPad) fail(400, `pad multiplied by dpr must be at most ${maxPad}`);
  if (txt.length * (size * dpr) ** 2 > maxTextPixels) fail(400, 'txt is too long for its txt-size');
}

/** Parameters that only say how to make a variant leave the original bytes when they stand alone. */
export function makesVariant(parameters: ImageParameters): boolean {
  const { fit, dpr = 1, q, allowUpscale, focus, crop, 'fp-x': x, 'fp-y': y, ixlib, ...operations } = parameters;
  return Object.keys(operations).length > 0 || dpr !== 1 || (q !== undefined && !isClassic(parameters));
}
