import { z } from 'zod';
import { type ConversionOptions, conversionEfforts } from '../../../contract/conversions.js';
import { dosEncodings, encodingNamed } from '../../../contract/text.js';
import { fail } from '../../http/errors.js';

const sideRule = 'must be a whole number from 1 to 16384';
const side = z.int(sideRule).min(1, sideRule).max(16_384, sideRule);
const clamped = (most: number) =>
  z.number('must be a number').transform((value) => Math.min(most, Math.max(1, Math.round(value))));

const encodingRule = 'must name an encoding, such as utf-8, windows-1251, shift_jis or cp850';
const encoding = z
  .string(encodingRule)
  .transform((label) => dosEncodings.find((name) => name === label.toLowerCase()) ?? encodingNamed(label))
  .pipe(z.string(encodingRule));
const delimiterRule = 'must be one character, other than a quote or a line break';
const sheetRule = "must be a sheet's name, of at most 255 characters";

const rules = new Map<string, z.ZodType>([
  ['width', side],
  ['height', side],
  ['quality', clamped(100)],
  ['fps', clamped(30)],
  ['background', z.string('must be a string').max(32, 'must have at most 32 characters')],
  ['effort', z.enum(conversionEfforts, 'must be fast, balanced or maximum')],
  ['encoding', encoding],
  ['delimiter', z.string(delimiterRule).regex(/^[^"\r\n\0]$/u, delimiterRule)],
  ['sheet', z.string(sheetRule).min(1, sheetRule).max(255, sheetRule)],
]);

/** A null counts as not given. */
export function parseOptions(given: Record<string, unknown>): ConversionOptions {
  const options: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    const known = [...rules.keys()].join(', ');
    const rule = rules.get(name) ?? fail(422, `Unknown conversion option "${name.slice(0, 50)}". Known: ${known}`);
    if (value === null) continue;
    const { data, error } = rule.safeParse(value);
    options[name] = error ? fail(422, `The option ${name} ${error.issues[0]?.message}`) : data;
  }
  return options;
}
