import { escapeXml } from '../../../http/xml-error.js';

export const declaration = '<?xml version="1.0" encoding="UTF-8"?>\n';

export const element = (name: string, inner: string): string => `<${name}>${inner}</${name}>`;

/** One element of escaped text for each field that has a value. */
export function elements(fields: Record<string, string | number | boolean | null | undefined>): string {
  let xml = '';
  for (const name in fields) {
    const value = fields[name];
    if (value !== undefined && value !== null) xml += element(name, escapeXml(String(value)));
  }
  return xml;
}

export const rootElement = (name: string, inner: string): string =>
  `<${name} xmlns="http://s3.amazonaws.com/doc/2006-03-01/">${inner}</${name}>`;

export const isoTime = (milliseconds: number): string => new Date(milliseconds).toISOString();

export const quoted = (md5: string): string => `"${md5}"`;
