// The API names a field as programs know it, such as `files.0.maxBytes`. People know it by its label.
import { ApiError } from '../../sdk/errors.js';
import { formatBytes, formatNumber, plural } from './format.js';

export interface FieldProblem {
  /** Such as `files.0.maxBytes`. */
  path: string;
  /** What follows the field's name in a sentence, such as "must be at least 1". It may name other fields. */
  rule: string;
}

/** Gives the label of a field that is on the screen. */
export type LabelOf = (path: string) => string | undefined;

const nameOf = (path: string) => path.split('.').findLast((part) => !/^\d+$/.test(part)) ?? path;

function amountRule(path: string, bound: 'at least' | 'at most', amount: number): string {
  if (!/bytes$/i.test(nameOf(path))) return `must be ${bound} ${formatNumber(amount)}`;
  return bound === 'at least' && amount === 1 ? 'must be more than 0' : `must be ${bound} ${formatBytes(amount)}`;
}

/** Rewords what the validator says of a value. */
function ruleOf(path: string, said: string): string {
  const [, sign, orEqual, digits, unit] =
    /^Too (?:small|big): expected \w+ to \w+ ([<>])(=?)(\S+) ?(\w*)/.exec(said) ?? [];
  if (sign) {
    const amount = Number(digits);
    const bound = sign === '>' ? 'at least' : 'at most';
    if (unit === 'items') return `must have ${bound} ${plural(amount, 'entry', 'entries')}`;
    if (unit)
      return sign === '>' && amount === 1 ? 'must be filled in' : `must have ${bound} ${plural(amount, 'character')}`;
    if (orEqual) return amountRule(path, bound, amount);
    return `must be ${sign === '>' ? 'more' : 'less'} than ${formatNumber(amount)}`;
  }
  const [, most, figure] = /^(?:must be at least|(may) be) (\d+)(?: at most)?$/.exec(said) ?? [];
  if (figure) return amountRule(path, most ? 'at most' : 'at least', Number(figure));
  if (/received (undefined|null)$|^is required/.test(said)) return 'must be filled in';
  if (/expected int\b/.test(said)) return 'must be a whole number';
  if (/expected number/.test(said)) return 'must be a number';
  if (/^Invalid email/.test(said)) return 'must be an address such as name@example.com';
  if (/^Invalid URL/.test(said)) return 'must be an address such as https://example.com';
  if (/^Invalid option/.test(said)) return 'must be one of the choices offered';
  if (/ISO (8601|date)/.test(said)) return 'must be a date and time';
  if (/^names no/.test(said)) return 'is no longer there. Choose another';
  if (/^Invalid /.test(said)) return 'is not valid. Check it and try again';
  return /^(must|may|is|has|holds|does|can)/.test(said) ? said : `is not valid: ${said}`;
}

/** Empty if the error is not about fields. */
export function fieldProblemsOf(error: unknown): FieldProblem[] {
  if (!(error instanceof ApiError) || ![400, 422].includes(error.status)) return [];
  const [, list, each] = /^Each of (\w+) must be (.*)/.exec(error.message) ?? [];
  if (list) return [{ path: list, rule: `must each be ${each}` }];
  const found = error.message.startsWith('Validation error: ')
    ? error.message.matchAll(/[:;] (?:body|query|path)\.(\S+): (.*?)(?=; (?:body|query|path)\b|$)/g)
    : error.message.matchAll(/^([a-z]\w*) ((?:must|may|is required|names no|does not match) .*)/g);
  return [...found].map(([, path = '', said = '']) => ({ path, rule: ruleOf(path, said) }));
}

/** For a field that is not on the screen: `maxBytes` is "Largest size", and `bucket_id` "Bucket". */
function spellOut(path: string): string {
  const words = nameOf(path)
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
    .toLowerCase()
    .replace(/ id(s?)$/, '$1')
    .replace(/^asset/, 'file')
    .replace(/^max bytes$/, 'largest size')
    .replace(/^w$/, 'width')
    .replace(/^h$/, 'height');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function describeProblem({ path, rule }: FieldProblem, labelOf?: LabelOf): string {
  const quoted = (field: string) => `“${labelOf?.(field) ?? spellOut(field)}”`;
  const named = rule.replace(/(?<= )[a-z]+(?:[A-Z][a-z]+)+(?=$|[ ,;])/g, quoted);
  return `${quoted(path)} ${named.replace(/\.?$/, '.')}`;
}

/** The control that a path means: by its `name`, or by `data-field` where the form calls it something else. */
function controlOf(form: HTMLFormElement, path: string): Element | undefined {
  const name = CSS.escape(nameOf(path));
  const matches = form.querySelectorAll(`[name="${name}"], [data-field="${name}"]`);
  // In a list of like groups, the number before the name says which.
  const index = Number(/(\d+)\.\D/.exec(path)?.[1] ?? 0);
  return matches[index];
}

/** The label of the `Field` that holds the control. */
export const labelElementOf = (form: HTMLFormElement, path: string): HTMLLabelElement | undefined =>
  controlOf(form, path)?.closest('[data-labelled]')?.querySelector('label') ?? undefined;
