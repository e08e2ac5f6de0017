import type { ComponentProps } from 'react';
import { Select } from './fields.js';

const textEncodings = {
  'utf-8': 'Unicode (UTF-8)',
  'windows-1252': 'Western European (Windows-1252)',
  macintosh: 'Western European (Mac)',
  'windows-1250': 'Central European (Windows-1250)',
  'iso-8859-2': 'Central European (ISO 8859-2)',
  'windows-1257': 'Baltic (Windows-1257)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'koi8-r': 'Cyrillic (KOI8-R)',
  ibm866: 'Cyrillic (DOS 866)',
  'windows-1253': 'Greek (Windows-1253)',
  'windows-1254': 'Turkish (Windows-1254)',
  'windows-1255': 'Hebrew (Windows-1255)',
  'windows-1256': 'Arabic (Windows-1256)',
  'windows-874': 'Thai (Windows-874)',
  'windows-1258': 'Vietnamese (Windows-1258)',
  gbk: 'Simplified Chinese (GBK)',
  big5: 'Traditional Chinese (Big5)',
  shift_jis: 'Japanese (Shift JIS)',
  'euc-jp': 'Japanese (EUC-JP)',
  'euc-kr': 'Korean (EUC-KR)',
};

const dosEncodings = {
  cp437: 'United States (DOS 437)',
  cp850: 'Western European (DOS 850)',
  cp852: 'Central European (DOS 852)',
  cp775: 'Baltic (DOS 775)',
  cp737: 'Greek (DOS 737)',
  cp857: 'Turkish (DOS 857)',
  cp862: 'Hebrew (DOS 862)',
  cp720: 'Arabic (DOS 720)',
};

const optionsFor = (encodings: Record<string, string>) =>
  Object.entries(encodings).map(([name, label]) => (
    <option key={name} value={name}>
      {label}
    </option>
  ));

/** Its value is empty until an encoding is chosen. */
export function EncodingSelect({ withDos, ...select }: ComponentProps<typeof Select> & { withDos?: boolean }) {
  return (
    <Select {...select}>
      <option value="">Automatic</option>
      {optionsFor(textEncodings)}
      {withDos && <optgroup label="DOS, and ZIPs from Windows">{optionsFor(dosEncodings)}</optgroup>}
    </Select>
  );
}
