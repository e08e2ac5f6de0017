import { XMLParser } from 'fast-xml-parser';

/** An element as plain values, which can pass between threads. */
export type XmlTree = [name: string, text: string, children: XmlTree[]];

/** A node as the parser gives it: one property, named after the element. */
type ParsedNode = Record<string, ParsedNode[] | string>;

const namedEntities: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

function decodeEntities(text: string): string {
  return text.replace(/&(?:#x([\da-fA-F]{1,6});|#(\d{1,7});|(lt|gt|amp|quot|apos);)?/g, (_, hex, decimal, name) => {
    if (name) return namedEntities[name] as string;
    const point = hex ? Number.parseInt(hex, 16) : Number(decimal);
    const isCharacter = point > 0 && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
    if (!isCharacter) throw new Error('Not a character');
    return String.fromCodePoint(point);
  });
}

function toTree(name: string, nodes: ParsedNode[]): XmlTree {
  let text = '';
  const children: XmlTree[] = [];
  for (const [kind, content] of nodes.flatMap((node) => Object.entries(node))) {
    if (typeof content === 'string') text += decodeEntities(content);
    else if (kind === '#cdata') text += content[0]?.['#text'] ?? '';
    else children.push(toTree(kind, content));
  }
  return [name, text, children];
}

/** The outermost elements; none if the document is malformed or declares entities of its own. */
export function readRoots(bytes: Uint8Array): XmlTree[] {
  const parser = new XMLParser({
    preserveOrder: true,
    trimValues: false,
    parseTagValue: false,
    processEntities: false,
    ignorePiTags: true,
    ignoreDeclaration: true,
    removeNSPrefix: true,
    cdataPropName: '#cdata',
    maxNestedTags: 8,
  });
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes).trimStart();
    return text.includes('<!DOCTYPE') ? [] : toTree('', parser.parse(text, true))[2];
  } catch {
    return [];
  }
}

/** For a thread: text crosses to the other several times faster than as many arrays. */
export const readRootsAsJson = (bytes: Uint8Array): string => JSON.stringify(readRoots(bytes));
