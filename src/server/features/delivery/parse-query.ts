import { fail } from '../../http/errors.js';
import type { Transform } from '../../platform/images/index.js';

export interface DeliveryQuery {
  /** A pinned revision. */
  version?: number | undefined;
  /** Absent for the original bytes. */
  transform?: Transform | undefined;
}

const known = new Set(['v', 'w', 'h', 'fit', 'fm', 'q']);
const formats: Record<string, Transform['format']> = { jpg: 'jpeg', jpeg: 'jpeg', png: 'png', webp: 'webp' };
const maxRatio = 50;

export function parseDeliveryQuery(search: string): DeliveryQuery {
  const params = new URLSearchParams(search);
  const names = [...params.keys()];
  const unknown = names.filter((name) => !known.has(name));
  if (unknown.length > 0) fail(400, `Unknown params: ${unknown.join(', ')}`);
  if (new Set(names).size < names.length) fail(400, 'Each parameter may appear once');

  const integer = (name: string, min: number, max: number): number | undefined => {
    const text = params.get(name);
    if (text === null) return undefined;
    const inRange = /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
    return inRange ? Number(text) : fail(400, `${name} must be a whole number from ${min} to ${max}`);
  };
  const [version, width, height] = [
    integer('v', 0, Number.MAX_SAFE_INTEGER),
    integer('w', 1, 8000),
    integer('h', 1, 8000),
  ];
  const [quality, fit, format] = [integer('q', 30, 95) ?? 82, params.get('fit') ?? 'contain', params.get('fm')];
  if (!['contain', 'cover', 'inside', 'outside'].includes(fit))
    fail(400, 'fit must be contain, cover, inside or outside');
  if (format !== null && !Object.hasOwn(formats, format)) fail(400, 'fm must be webp, jpg or png');
  if (width && height && Math.max(width / height, height / width) > maxRatio)
    fail(400, 'The ratio must be between 1:50 and 50:1');
  if (!width && !height && !format) return { version };
  return {
    version,
    transform: {
      width,
      height,
      fit: fit === 'cover' ? fit : 'contain',
      format: formats[format ?? ''] ?? 'jpeg',
      quality,
    },
  };
}
