import type { ConversionCategory } from '../../../contract/conversion-formats.js';
import { archives } from '../../platform/converters/engines/archives.js';
import { ebooks } from '../../platform/converters/engines/ebooks.js';
import type { Engine } from '../../platform/converters/engines/engine.js';
import { images } from '../../platform/converters/engines/images.js';
import { mail } from '../../platform/converters/engines/mail.js';
import { audioEngine, videoEngine } from '../../platform/converters/engines/media.js';
import { documents, presentations } from '../../platform/converters/engines/office.js';
import { spreadsheets } from '../../platform/converters/engines/spreadsheets.js';

export interface FormatGroup {
  id: ConversionCategory;
  label: string;
  engine: Engine;
  inputs: string[];
  outputs: string[];
  /** Units for each started 25 MB. */
  weight: number;
}

// biome-ignore format: one row for each group
const table: [ConversionCategory, string, Engine, number, inputs: string, outputs: string][] = [
  ['image',        'Images',         images,        1,  'jpg png webp avif gif tiff bmp heic ico svg', 'jpg png webp avif gif tiff bmp ico'],
  ['document',     'Documents',      documents,     2,  'doc docx odt rtf txt html',                   'pdf docx odt rtf txt html'],
  ['spreadsheet',  'Spreadsheets',   spreadsheets,  2,  'xls xlsx ods csv',                            'pdf xlsx ods csv'],
  ['presentation', 'Presentations',  presentations, 2,  'ppt pptx odp',                                'pdf pptx odp'],
  ['email',        'Email messages', mail,          2,  'eml msg',                                     'jpg png txt docx pdf'],
  ['audio',        'Audio',          audioEngine,   2,  'mp3 wav aac flac ogg m4a opus',               'mp3 wav aac flac ogg m4a opus'],
  ['video',        'Video',          videoEngine,   10, 'mp4 webm mov avi mkv',                        'mp4 webm mov avi mkv gif mp3'],
  ['archive',      'Archives',       archives,      1,  'zip tar tar.gz 7z rar',                       'zip tar tar.gz 7z'],
  ['ebook',        'Ebooks',         ebooks,        2,  'epub mobi azw3 pdf txt',                      'epub mobi azw3 pdf txt'],
];

export const groups: FormatGroup[] = table.map(([id, label, engine, weight, inputs, outputs]) => ({
  id,
  label,
  engine,
  weight,
  inputs: inputs.split(' '),
  outputs: outputs.split(' '),
}));
