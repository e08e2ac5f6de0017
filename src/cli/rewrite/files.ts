import { isUtf8 } from 'node:buffer';
import { chmodSync, readdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { decodeText } from '../../contract/text.js';
import { CliError } from '../client/exit-codes.js';
import type { MapRow } from './link-map.js';

export const maxFileBytes = 64 * 2 ** 20;
const passedOver = new Set(['.git', '.hg', '.svn', 'node_modules']);

/** The files that are named, and those in the folders that are named. Links within a folder are not followed. */
export function* filesIn(paths: string[]): Iterable<string> {
  for (const path of paths) {
    if (!statSync(path).isDirectory()) yield path;
    else {
      const entries = readdirSync(path, { withFileTypes: true }).filter(
        (entry) => entry.isFile() || (entry.isDirectory() && !passedOver.has(entry.name)),
      );
      yield* filesIn(entries.map(({ name }) => join(path, name)).sort());
    }
  }
}

export interface TextFile {
  text: string;
  /** Gives back the very bytes for whatever is unchanged. */
  encode(text: string): Buffer;
}

/** Undefined for a file that is not text. Latin-1 carries the bytes of any other encoding through unchanged. */
export function asTextFile(bytes: Buffer): TextFile | undefined {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe') return { text: bytes.toString('utf16le'), encode: (text) => Buffer.from(text, 'utf16le') };
  if (mark === 'feff')
    return {
      text: Buffer.from(bytes).swap16().toString('utf16le'),
      encode: (text) => Buffer.from(text, 'utf16le').swap16(),
    };
  if (bytes.includes(0) || bytes.toString('latin1', 0, 5) === '%PDF-') return undefined;
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding), encode: (text) => Buffer.from(text, encoding) };
}

/** A crash or a full disk leaves the old file whole. */
export function replaceFile(path: string, bytes: Buffer): void {
  const target = realpathSync(path);
  const draft = `${target}.holdfast-${process.pid}`;
  writeFileSync(draft, bytes, { flag: 'wx', mode: 0o600 });
  chmodSync(draft, statSync(target).mode);
  renameSync(draft, target);
}

/** A spreadsheet may save the map with other separators, or with rows above the heading. */
function rowsOfCsv(text: string): Partial<MapRow>[] {
  const delimiter = /originalUrl"? *([,;\t])/i.exec(text)?.[1] ?? /([,;\t]) *"?originalUrl/i.exec(text)?.[1] ?? ',';
  const rows: string[][] = parse(text, {
    delimiter,
    trim: true,
    relax_column_count: true,
    record_delimiter: ['\r\n', '\n', '\r'],
  });
  const columnIn = (row: string[], name: string) => row.findIndex((cell) => cell.toLowerCase() === name);
  const first = rows.findIndex((row) => columnIn(row, 'originalurl') >= 0);
  const heading = rows[first];
  if (!heading) throw new Error('It has no column originalUrl');
  return rows
    .slice(first + 1)
    .filter((row) => row.some(Boolean))
    .map((row) => ({ originalUrl: row[columnIn(heading, 'originalurl')], newUrl: row[columnIn(heading, 'newurl')] }));
}

export function readMap(path: string): MapRow[] {
  try {
    const text = decodeText(readFileSync(path));
    const rows: Partial<MapRow>[] = /^\s*\{/.test(text) ? JSON.parse(text).items : rowsOfCsv(text);
    if (!Array.isArray(rows)) throw new Error('It has no list of items');
    // A new link goes into source code, so it may hold nothing that could end a string.
    const bad = rows.findIndex(
      (row) => !URL.canParse(row?.originalUrl ?? '') || !/^https?:\/\/[\w.:/%~[\]-]+$/.test(row.newUrl ?? ''),
    );
    if (bad >= 0) throw new Error(`Entry ${bad + 1} lacks a valid originalUrl or newUrl`);
    return rows as MapRow[];
  } catch (error) {
    throw new CliError('refused', `${path} is not an import's map in JSON or CSV. ${(error as Error).message}.`);
  }
}
