import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Alignment, ImageOptions } from '../../sdk/index.js';
import { positiveInteger } from './command.js';

export interface ImageFlags extends Omit<ImageOptions, 'watermark' | 'text'> {
  /** A file, as the command line names one. */
  mark?: string;
  markAlign?: Alignment;
  markPad?: number;
  markWidth?: number;
  markScale?: number;
  markAlpha?: number;
  text?: string;
  textSize?: number;
  textColor?: string;
  textAlign?: Alignment;
  textPad?: number;
}

function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function rectangle(text: string): ImageOptions['rect'] {
  const [x = 0, y = 0, width = 0, height, ...extra] = text.split(',').map(number);
  if (height === undefined || extra.length > 0) throw new InvalidArgumentError('It must be x,y,width,height.');
  return { x, y, width, height };
}

const parsed = (flags: string, description: string, parse: (text: string) => unknown = number) =>
  new Option(flags, description).argParser(parse);

export function withImageFlags(command: Command): Command {
  const options = [
    parsed('--width <pixels>', 'resize an image', positiveInteger),
    parsed('--height <pixels>', 'resize an image', positiveInteger),
    new Option('--fit <mode>', '`crop` cuts to the exact size, and `fill` pads to it').choices(
      'contain cover crop clip max min scale fill fillmax'.split(' '),
    ),
    new Option('--crop <part>', 'what a crop keeps: sides such as top,left, or entropy'),
    new Option('--aspect-ratio <ratio>', 'such as 16:9, with --fit crop or fill'),
    new Option('--format <format>', 'convert an image').choices(['auto', 'avif', 'webp', 'jpg', 'png', 'gif']),
    parsed('--quality <number>', '1 to 100'),
    parsed('--dpr <factor>', 'for dense screens'),
    parsed('--rect <x,y,w,h>', 'use this part of the source', rectangle),
    new Option('--trim', 'remove a border of one colour'),
    parsed('--orient <degrees>', 'turn clockwise by 90, 180 or 270'),
    parsed('--rotate <degrees>', 'rotate counter-clockwise within the frame'),
    new Option('--flip <axes>', 'mirror the image').choices(['h', 'v', 'hv']),
    parsed('--saturation <amount>', '-100 to 100'),
    parsed('--sharpen <amount>', '0 to 100'),
    parsed('--blur <amount>', '0 to 2000'),
    parsed('--pad <pixels>', 'padding on every side'),
    new Option('--background <colour>', 'a CSS name, or hex digits'),
    parsed('--corner-radius <pixels>', 'round the corners'),
    new Option('--mark <file>', 'draw a public image as a watermark'),
    new Option('--mark-align <place>', 'such as top,left'),
    parsed('--mark-pad <pixels>', 'from the edges'),
    parsed('--mark-width <pixels>', "the watermark's width"),
    parsed('--mark-scale <percent>', "the watermark's share of the image's width"),
    parsed('--mark-alpha <percent>', "the watermark's opacity"),
    new Option('--text <text>', 'write on the image'),
    parsed('--text-size <pixels>', "the text's size"),
    new Option('--text-color <colour>', 'a CSS name, or hex digits'),
    new Option('--text-align <place>', 'such as top,left'),
    parsed('--text-pad <pixels>', 'from the edges'),
    parsed('--page <number>', 'a page of a PDF, as an image', positiveInteger),
    parsed('--at <seconds>', 'a frame of a video, as an image'),
  ];
  const besidePreset = /^(width|page|at)$/;
  const conflicting = options.map((option) => option.attributeName()).filter((name) => !besidePreset.test(name));
  options.push(new Option('--preset <name>', 'apply a transform preset').conflicts(conflicting));
  for (const option of options) command.addOption(option.helpGroup('Image options:'));
  return command;
}

/** `markId` is the asset id of `flags.mark`. A flag whose companion is missing is kept, for the check to refuse. */
export function imageOptionsOf(flags: ImageFlags, markId: string | undefined): ImageOptions {
  const { markAlign, markPad, markWidth, markScale, markAlpha, textSize, textColor, textAlign, textPad } = flags;
  return {
    ...flags,
    watermark: {
      assetId: markId as string,
      align: markAlign,
      pad: markPad,
      width: markWidth,
      scale: markScale,
      alpha: markAlpha,
    },
    text: { content: flags.text as string, size: textSize, color: textColor, align: textAlign, pad: textPad },
  };
}
