import type { ImageParameters } from '../../../../contract/image-parameters.js';
import { fail } from '../../../http/errors.js';
import { readImageParameters, requireConsistent } from './image-parameters.js';
import { isIgnoredParameter, mayRepeat } from './link-key.js';
import { parseBoolean } from './parameter-values.js';

export interface DeliveryQuery {
  /** A pinned revision. */
  version: number | undefined;
  image: ImageParameters;
  preset: string | undefined;
  showcase: boolean;
  download: boolean;
  /** Under `/v/`: keeps `version` open for a viewer who began while it was current. */
  pin?: string | undefined;
}

const linkNames = new Set(['v', 'preset', 'showcase', 'download']);
const besidePreset = new Set(['w', 'page', 'at', 'ixlib']);

const streamNames = new Set(['v', 'pin', 'download']);

const noQuery: DeliveryQuery = { version: undefined, image: {}, preset: undefined, showcase: false, download: false };

export function parseDeliveryQuery(search: string): DeliveryQuery {
  if (search === '') return noQuery;
  const params = new URLSearchParams(search);
  const repeated = [...params.keys()].find((name) => !mayRepeat(name) && params.getAll(name).length > 1);
  if (repeated !== undefined) fail(400, `Duplicate param: ${repeated}`);
  const image = requireConsistent(
    readImageParameters([...params].filter(([name]) => !linkNames.has(name) && !isIgnoredParameter(name))),
  );

  const flag = (name: string) => params.has(name) && parseBoolean(params.get(name) || 'true', name);
  const version = params.get('v');
  const preset = params.get('preset') ?? undefined;
  const showcase = flag('showcase');
  const hasImageParameters = Object.keys(image).length > 0;
  if (version !== null && !/^-?\d{1,15}$/.test(version)) fail(400, 'v must be a whole number');
  if (preset !== undefined && Object.keys(image).some((name) => !besidePreset.has(name))) {
    fail(400, 'preset cannot be combined with other image parameters than w, page and at');
  }
  if ('page' in image && 'at' in image) fail(400, 'page cannot be combined with at');
  if (showcase && (preset !== undefined || hasImageParameters)) {
    fail(400, 'showcase cannot be combined with image parameters');
  }
  return {
    version: version === null ? undefined : Number(version),
    image,
    preset,
    showcase,
    download: flag('download'),
  };
}

export function parseStreamQuery(search: string): DeliveryQuery {
  const params = new URLSearchParams(search);
  const unknown = [...params.keys()].filter((name) => !streamNames.has(name) && !isIgnoredParameter(name));
  if (unknown.length > 0) fail(400, `Unknown params: ${unknown.join(', ')}`);
  const [pin, repeated] = params.getAll('pin');
  if (repeated !== undefined) fail(400, 'Duplicate param: pin');
  params.delete('pin');
  return { ...parseDeliveryQuery(String(params)), pin };
}
