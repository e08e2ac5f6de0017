/** Says why a URL must stay as it is. */
export class Untranslatable extends Error {}

function refuse(reason: string): never {
  throw new Untranslatable(reason);
}

/** What stands between two slashes, such as `c_fill,w_400`. Each is taken out as it is translated. */
class Step {
  readonly #values = new Map<string, string>();

  constructor(text: string) {
    for (const part of text.split(',')) {
      const [, name = '', value = ''] = /^([a-z]+)_(.*)$/s.exec(part) ?? refuse(`${part} has no counterpart`);
      if (this.#values.has(name)) refuse(`${name}_ is given twice in one step`);
      this.#values.set(name, value);
    }
  }

  take(name: string, shape = /./): string | undefined {
    const value = this.#values.get(name);
    this.#values.delete(name);
    return value === undefined || shape.test(value) ? value : refuse(`${name}_${value} has no counterpart`);
  }

  requireEmpty(): void {
    for (const [name, value] of this.#values) refuse(`${name}_${value} has no counterpart`);
  }
}

type Parameters = Record<string, string | undefined>;

const maxSide = 8000;
const pixels = /^[1-9]\d{0,3}$/;
const compass = /^(center|(north|south)(_(east|west))?|east|west)$/;
const sides: Record<string, string> = { north: 'top', south: 'bottom', west: 'left', east: 'right' };
/** For a box with both sides, and for one with a single side. */
const fits: Record<string, [string, string]> = {
  scale: ['scale', 'clip'],
  fit: ['clip', 'clip'],
  limit: ['max', 'max'],
  fill: ['crop', 'clip'],
  thumb: ['crop', 'clip'],
  auto: ['crop', 'clip'],
  lfill: ['min', 'max'],
  pad: ['fill', 'clip'],
  lpad: ['fillmax', 'max'],
};

/** A link applies its operations in this order, so Cloudinary's steps must come in it too. */
const order = ['page', 'orient', 'rect', 'trim', 'fit', 'flip', 'corner-radius'];

function cut(step: Step, w: string | undefined, h: string | undefined): Parameters {
  const x = step.take('x', /^\d+$/);
  const y = step.take('y', /^\d+$/);
  const hasOffset = x !== undefined || y !== undefined;
  const gravity = step.take('g', hasOffset ? /^north_west$/ : compass) ?? '';
  const across = /west/.test(gravity) ? 'left' : /east/.test(gravity) ? 'right' : 'center';
  const down = /north/.test(gravity) ? 'top' : /south/.test(gravity) ? 'bottom' : 'middle';
  return { rect: [...(hasOffset ? [x ?? 0, y ?? 0] : [across, down]), w ?? 'full', h ?? 'full'].join() };
}

function size(step: Step): Parameters {
  const w = step.take('w', pixels);
  const h = step.take('h', pixels);
  const mode = step.take('c');
  if (mode === 'crop') return cut(step, w, h);
  const ratio = step.take('ar', /^\d+(\.\d+)?(:\d+(\.\d+)?)?$/);
  const [boxFit, sideFit] = Object.hasOwn(fits, mode ?? 'scale')
    ? (fits[mode ?? 'scale'] as [string, string])
    : refuse(`c_${mode} has no counterpart`);
  if (!w && !h && !ratio) return {};
  // Cloudinary ignores a ratio beside both sides.
  const ar = ratio && !(w && h) ? ratio.replace(/^[\d.]+$/, '$&:1') : undefined;
  const fit = ar || (w && h) ? boxFit : sideFit;
  const isCropped = fit === 'crop' || fit === 'min';
  if (ar && !isCropped && (!(w || h) || fit === 'clip' || fit === 'max'))
    refuse(`ar_${ratio} has no counterpart with c_${mode ?? 'scale'}`);
  const gravity =
    step.take('g', fit.startsWith('fill') ? /^center$/ : new RegExp(`${compass.source}|^auto$`)) ?? 'center';
  if (!isCropped || gravity === 'center') return { w, h, ar, fit };
  if (gravity === 'auto') return { w, h, ar, fit, focus: 'auto' };
  return { w, h, ar, fit, crop: gravity.replace(/[a-z]+/g, (point) => sides[point] as string).replace('_', ',') };
}

function turn(angle: string | undefined): Parameters {
  if (angle === undefined || angle === '0') return {};
  if (angle.endsWith('flip')) return { flip: angle[0] };
  return { orient: String((Number(angle) + 360) % 360) };
}

function effect(text: string | undefined): Parameters {
  const [name, amount] = text?.split(':') ?? [];
  if (name === 'grayscale') return { sat: '-100' };
  if (name === 'saturation') return { sat: amount ?? '80' };
  return name === 'trim' ? { trim: 'auto' } : {};
}

/** Cloudinary writes opacity last, and links write it first. */
const colour = (text: string | undefined) => text?.replace(/^rgb:(\w{6})(\w\w)$/, '$2$1').replace('rgb:', '');

/** Within a step, Cloudinary sizes a picture before it does anything else. */
const operationsOf = (step: Step): Parameters[] => [
  { page: step.take('pg', /^[1-9]\d{0,4}$/), at: step.take('so', /^\d{1,4}(\.\d+)?$/) },
  size(step),
  turn(step.take('a', /^(0|-?(90|180|270)|[hv]flip)$/)),
  effect(step.take('e', /^(grayscale|trim|saturation(:-?(100|\d\d?))?)$/)),
  {
    'corner-radius': step.take('r', /^(\d{1,3}|max)$/),
    bg: colour(step.take('b', /^(?!auto|blurred|transparent)([a-z]+|rgb:([\da-f]{3}|[\da-f]{6}|[\da-f]{8}))$/i)),
  },
  {
    dpr: step.take('dpr', /^(auto|[1-4](\.\d+)?)$/),
    f: step.take('f', /^(auto(:image|:video)?|jpe?g|png|webp|avif|gif)$/),
    q: step.take('q', /^(auto(:\w+)?|100|[1-9]\d?)$/),
  },
  // The others only tune the encoder.
  {
    download:
      step.take('fl', /^(attachment|progressive(:\w+)?|lossy|strip_profile|preserve_transparency)$/) === 'attachment'
        ? '1'
        : undefined,
  },
];

/** All steps as one set of parameters, with `f`, `q` and `dpr` still in Cloudinary's terms. */
function merge(steps: string[]): Parameters {
  const merged: Parameters = {};
  let reached = -1;
  for (const step of steps.map((text) => new Step(text))) {
    for (const [name, value] of operationsOf(step).flatMap(Object.entries)) {
      if (value === undefined) continue;
      const place = order.indexOf(name);
      if ((name in merged && !/^[fq]$/.test(name)) || (place >= 0 && place < reached))
        refuse('Its steps cannot be done in that order by one link');
      reached = Math.max(reached, place);
      merged[name] = value;
    }
    step.requireEmpty();
  }
  return merged;
}

export interface Formats {
  isVideo: boolean;
  /** The extensions of the stored file and of the URL, in lower case. */
  stored: string;
  asked: string;
}

const pictureFormat = /^(jpe?g|png|webp|avif|gif)$/;
const rasterSource = /^(jpe?g|png|webp|avif|gif|tiff?|bmp|ico|hei[cf])$/;

/** The query that gives the same picture, at the same size. It throws `Untranslatable` where there is none. */
export function translateTransforms(steps: string[], { isVideo, stored, asked }: Formats): URLSearchParams {
  const { f, q, dpr, download, ...wanted } = merge(steps);
  const isAuto = f?.startsWith('auto');
  const format = f && !isAuto ? f : asked !== stored ? asked : undefined;
  if (format && !pictureFormat.test(format)) refuse(`A link does not turn ${stored} into ${format}`);
  const isStill = (isVideo || stored === 'pdf') && format !== undefined;
  if (!isStill && !rasterSource.test(stored)) {
    if (format || Object.keys(wanted).length > 0) refuse(`A link does not transform ${stored} files`);
    return new URLSearchParams(download && { download });
  }
  if ((wanted.page && stored !== 'pdf') || (wanted.at && !isVideo))
    refuse('Only a PDF has pages, and only a video frames');
  if (isStill) wanted[isVideo ? 'at' : 'page'] ??= isVideo ? '0' : '1';

  const { w, h } = wanted;
  // Without client hints, Cloudinary too takes `dpr_auto` for 1.
  const scale = dpr === undefined || dpr === 'auto' ? 1 : Number(dpr);
  if (scale !== 1 && !w && !h) refuse(`dpr_${dpr} has no counterpart without a size`);
  if (Math.max(Number(w ?? 0), Number(h ?? 0)) * scale > maxSide) refuse(`A side may have at most ${maxSide} pixels`);
  if (w && h && Math.max(Number(w) / Number(h), Number(h) / Number(w)) > 50)
    refuse('The sides may differ by at most 50 to 1');
  if (wanted['corner-radius'] === 'max')
    wanted['corner-radius'] = w && w === h ? w : refuse('r_max has a counterpart only on a square');
  const auto = [isAuto && 'format', q?.startsWith('auto') && 'compress'].filter(Boolean).join();
  const parameters = {
    ...wanted,
    dpr: scale !== 1 && String(scale),
    fm: !isAuto && format,
    q: !q?.startsWith('auto') && q,
    auto,
    download,
  };
  return new URLSearchParams(
    Object.entries(parameters).filter((entry): entry is [string, string] => Boolean(entry[1])),
  );
}
