// Reads a list of URLs as people save it, for the command line and the dashboard alike.
import { parse } from 'csv-parse/browser/esm/sync';
import { maxImportUrls } from './import-terms.js';

export const maxUrlListBytes = 16 * 2 ** 20;

export interface UrlList {
  urls: string[];
  /** The rows that hold text but no URL, such as a heading, counted from 1. */
  otherRows: number[];
}

const startsUrl = /^https?:\/\//i;

/**
 * URLs may hold commas and semicolons, so a sign separates columns only where a URL begins after it or plainly ends
 * before it, or where a table's heading has it. A tab is in no URL, and so serves for a plain list.
 */
function delimiterOf(text: string, isTable: boolean): string {
  const heading = isTable ? (/([^\r\n]*)[\r\n]+[^\r\n]*https?:\/\//i.exec(text.slice(0, 20_000))?.[1] ?? '') : '';
  const evidenceFor = (sign: string) => {
    const boundaries = new RegExp(`${sign} *"?https?://|(\\.[a-z]\\w{1,4}|") *${sign}`, 'gi');
    return (text.match(boundaries)?.length ?? 0) + Number(!heading.includes('://') && heading.includes(sign));
  };
  return ['\t', ';', ','].reduce((best, sign) => (evidenceFor(sign) > evidenceFor(best) ? sign : best));
}

function rowsOf(text: string, isTable: boolean): string[][] {
  const options = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: ['\r\n', '\n', '\r'] };
  try {
    return parse(text, { ...options, delimiter: delimiterOf(text, isTable) });
  } catch (error) {
    throw new Error(`The list cannot be read. ${(error as Error).message}`);
  }
}

/** Takes every cell that is a URL, in any column. It throws an error that is fit to show. */
export function readUrlList(text: string, filename = ''): UrlList {
  if (text.includes('\0')) throw new Error('The file is not text. Save it as CSV UTF-8, or as one URL a line');
  const urls = new Set<string>();
  const otherRows: number[] = [];
  for (const [index, row] of rowsOf(text, /\.[ct]sv$/i.test(filename)).entries()) {
    // Shops export all of a product's pictures in one cell.
    const cells = row.flatMap((cell) => cell.split(/[\s,;|]{1,8}(?=https?:\/\/)/i)).map((cell) => cell.trim());
    const found = cells.filter((cell) => startsUrl.test(cell));
    if (found.some((url) => url.includes('\uFFFD')))
      throw new Error(`The URL in row ${index + 1} is not in UTF-8. Save the file as CSV UTF-8`);
    if (found.length === 0 && cells.some(Boolean)) otherRows.push(index + 1);
    for (const url of found) urls.add(url);
  }
  if (urls.size === 0) throw new Error('The list holds no URL. Each must begin with https:// or http://');
  if (urls.size > maxImportUrls)
    throw new Error(`The list holds ${urls.size} URLs, and one import takes ${maxImportUrls}. Split it`);
  return { urls: [...urls], otherRows };
}

export function describeOtherRows({ otherRows }: UrlList): string | undefined {
  if (otherRows.length === 0) return undefined;
  const more = otherRows.length > 10 ? ` and ${otherRows.length - 10} more` : '';
  return `No URL is in ${otherRows.length === 1 ? 'row' : 'rows'} ${otherRows.slice(0, 10).join(', ')}${more}.`;
}
