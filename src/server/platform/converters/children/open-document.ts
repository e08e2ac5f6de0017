// Flat OpenDocument files as LibreOffice writes them, which always uses the usual prefixes.
import { readFile, stat, writeFile } from 'node:fs/promises';
import { DOMParser, type Document, type Element, XMLSerializer } from '@xmldom/xmldom';
import { MiB } from '../../sizes.js';

/** A tree takes some twenty times the memory of its text. */
const maxMarkupLength = 48 * MiB;
const maxFileBytes = 400 * MiB;

/** Nothing if it is too large to hold. */
export async function readFlatDocument(path: string): Promise<Document | undefined> {
  if ((await stat(path)).size > maxFileBytes) return undefined;
  const xml = await readFile(path, 'utf8');
  let pictures = 0;
  for (let at = xml.indexOf('<office:binary-data>'); at >= 0; at = xml.indexOf('<office:binary-data>', at + 1)) {
    pictures += xml.indexOf('<', at + 1) - at;
  }
  return xml.length - pictures > maxMarkupLength ? undefined : new DOMParser().parseFromString(xml, 'text/xml');
}

export const writeFlatDocument = (path: string, document: Document): Promise<void> =>
  writeFile(path, new XMLSerializer().serializeToString(document));

export const descendants = (parent: Document | Element, name: string): Element[] => [
  ...parent.getElementsByTagName(name),
];

export const childrenOf = (parent: Element): Element[] =>
  [...parent.childNodes].filter((node): node is Element => node.nodeType === node.ELEMENT_NODE);

export function closest(element: Element, name: RegExp): Element | undefined {
  for (let parent = element.parentNode; parent; parent = parent.parentNode) {
    if (name.test(parent.nodeName)) return parent as Element;
  }
  return undefined;
}

/** Looks up a property of a style, such as `fo:font-size`, through the styles that it inherits from. */
export function styleReader(document: Document): (style: string | null, property: string) => string | undefined {
  const styles = new Map(
    descendants(document, 'style:style').map((style) => [style.getAttribute('style:name'), style]),
  );
  return (name, property) => {
    const seen = new Set<Element>();
    for (let style = styles.get(name); style && !seen.has(style); ) {
      const value = childrenOf(style)
        .find((group) => group.hasAttribute(property))
        ?.getAttribute(property);
      if (value) return value;
      seen.add(style);
      style = styles.get(style.getAttribute('style:parent-style-name'));
    }
    return undefined;
  };
}
