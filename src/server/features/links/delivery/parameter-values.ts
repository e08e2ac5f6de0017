// Reads the values of image parameters. Each reader refuses with a 400 that names the parameter.
import colourNames from 'color-name';
import type { FocalPoint } from '../../../../contract/delivery.js';
import { fail } from '../../../http/errors.js';
import type { Colour, Length, Offset, Region } from '../../../platform/images/index.js';

export type Parser<Value> = (text: string, name: string) => Value;

export const maxRatio = 50;
const maxTextLength = 500;
/** No picture that can be decoded has a longer side. */
const maxCoordinate = 1_000_000;

const ranged =
  (pattern: RegExp, kind: string) =>
  (min: number, max: number): Parser<number> =>
  (text, name) =>
    pattern.test(text) && Number(text) >= min && Number(text) <= max && !(min >= 0 && text.startsWith('-'))
      ? Number(text)
      : fail(400, `${name} must be ${kind} from ${min} to ${max}`);
export const integer = ranged(/^-?\d+$/, 'a whole number');
export const decimal = ranged(/^(\d+\.?\d*|\.\d+)(e-\d+)?$/, 'a number');

export const choice =
  <const Value>(values: Record<string, Value>): Parser<Value> =>
  (text, name) =>
    Object.hasOwn(values, text.toLowerCase())
      ? (values[text.toLowerCase()] as Value)
      : fail(400, `${name} must be one of ${Object.keys(values).join(', ')}`);

export const oneOf = <const Value extends string>(...values: Value[]): Parser<Value> =>
  choice(Object.fromEntries(values.map((value) => [value, value])));

export const parseBoolean = choice({ true: true, false: false, 1: true, 0: false, yes: true, no: false });

const itemsOf = (text: string): string[] => text.split(',').map((item) => item.trim());

/** For values with a structure, which are kept as text so that a preset shows them as a link would. */
export const checkedText =
  (read: Parser<unknown>): Parser<string> =>
  (text, name) => {
    read(text, name);
    return itemsOf(text.toLowerCase()).join(',');
  };

export const readColour: Parser<Colour> = (text, name) => {
  const word = text.trim().toLowerCase().replace(/^#/, '');
  if (word === 'transparent') return { r: 0, g: 0, b: 0, alpha: 0 };
  if (Object.hasOwn(colourNames, word)) {
    const [r, g, b] = colourNames[word as keyof typeof colourNames];
    return { r, g, b, alpha: 1 };
  }
  if (!/^([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(word)) {
    fail(400, `${name} must be a colour name, or hex digits as RGB, ARGB, RRGGBB or AARRGGBB`);
  }
  const digits = word.length <= 4 ? word.replace(/./g, '$&$&') : word;
  const [alpha = 0, r = 0, g = 0, b = 0] = Buffer.from(digits.padStart(8, 'f'), 'hex');
  return { r, g, b, alpha: alpha / 255 };
};

const across: Record<string, number> = { left: 0, center: 0.5, right: 1 };
const down: Record<string, number> = { top: 0, middle: 0.5, bottom: 1 };

/** Either side is undefined where the text names none. */
export const readAlignment: Parser<Partial<FocalPoint>> = (text, name) => {
  const words = itemsOf(text).map((word) => oneOf(...Object.keys(down), ...Object.keys(across))(word, name));
  const along = (places: Record<string, number>) => {
    const named = words.filter((word) => word in places);
    return named.length > 1
      ? fail(400, `${name} cannot hold both ${named[0]} and ${named[1]}`)
      : places[named[0] ?? ''];
  };
  return { x: along(across), y: along(down) } as Partial<FocalPoint>;
};

export const readCrop: Parser<'entropy' | 'focalpoint' | FocalPoint> = (text, name) => {
  const modes = oneOf('top', 'bottom', 'left', 'right', 'center', 'entropy', 'focalpoint');
  const [mode, ...others] = itemsOf(text).map((word) => modes(word, name));
  if ((mode === 'entropy' || mode === 'focalpoint') && others.length === 0) return mode;
  if (/entropy|focalpoint/i.test(text)) fail(400, `${name} takes entropy or focalpoint alone`);
  const { x = 0.5, y = 0.5 } = readAlignment(text, name);
  return { x, y };
};

export const readAuto: Parser<('format' | 'compress')[]> = (text, name) =>
  itemsOf(text).map((word) => oneOf('format', 'compress')(word, name));

export const readRatio: Parser<number> = (text, name) => {
  const [, width, height = 1] = /^(\d*\.?\d+)(?::(\d*\.?\d+))?$/.exec(text.trim()) ?? [];
  const ratio = Number(width) / Number(height);
  return ratio >= 1 / maxRatio && ratio <= maxRatio
    ? ratio
    : fail(400, `${name} must be a ratio such as 16:9, between 1:${maxRatio} and ${maxRatio}:1`);
};

export const readRadii: Parser<number[]> = (text, name) => {
  const radii = itemsOf(text).map((item) => integer(0, 8000)(item, name));
  if (radii.length === 1) return Array(4).fill(radii[0]);
  return radii.length === 4 ? radii : fail(400, `${name} must be one radius or four`);
};

/** A number with a decimal point is a share of the side. */
export const readRegion: Parser<Region> = (text, name) => {
  const [x = '', y = '', w = '', h, ...extra] = itemsOf(text.toLowerCase());
  if (h === undefined || extra.length > 0) fail(400, `${name} must be x,y,w,h`);
  const distance = (item: string, least: number): Length =>
    item.includes('.')
      ? { share: decimal(least / maxCoordinate, 1)(item, `A share in ${name}`) }
      : { pixels: integer(least, maxCoordinate)(item, `Each part of ${name}`) };
  const offset = (item: string, places: Record<string, number>): Offset =>
    Object.hasOwn(places, item) ? { align: places[item] as number } : distance(item, 0);
  const length = (item: string) => (item === 'full' ? { share: 1 } : distance(item, 1));
  return { left: offset(x, across), top: offset(y, down), width: length(w), height: length(h) };
};

export const parseText: Parser<string> = (text, name) => {
  if ([...text].length > maxTextLength) fail(400, `${name} may have at most ${maxTextLength} characters`);
  if (/(?!\n)[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/u.test(text))
    fail(400, `${name} may not hold control characters`);
  return /[^\s\p{Cf}]/u.test(text) ? text : fail(400, `${name} may not be blank`);
};

export const parseAssetId: Parser<string> = (text, name) =>
  /^(?:\/a\/)?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i.exec(text)?.[1]?.toLowerCase() ??
  fail(400, `${name} must be an asset id`);
