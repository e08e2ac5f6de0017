import { refuse } from '../protocol/errors.js';

export class XmlElement {
  text = '';
  readonly children: XmlElement[] = [];

  constructor(readonly name: string) {}

  all(name: string): XmlElement[] {
    return this.children.filter((child) => child.name === name);
  }

  child(name: string): XmlElement | undefined {
    return this.children.find((child) => child.name === name);
  }

  /** For a configuration, where passing over an element would change what the rest means. */
  allowOnly(...names: string[]): this {
    const unknown = this.children.find((child) => !names.includes(child.name));
    return unknown ? refuse('MalformedXML', `${this.name} cannot hold ${unknown.name}`) : this;
  }

  /** The text of a child, exactly as sent: a key may begin or end with spaces. */
  field(name: string): string | undefined {
    return this.child(name)?.text;
  }
}

/** A node as the parser gives it: one property, named after the element. */
type ParsedNode = Record<string, ParsedNode[] | string>;

/** Ten thousand parts with every optional field stay below this. */
const maxTags = 200_000;
const namedEntities: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

function decodeEntities(text: string): string {
  return text.replace(/&(?:#x([\da-fA-F]{1,6});|#(\d{1,7});|(lt|gt|amp|quot|apos);)?/g, (_, hex, decimal, name) => {
    if (name) return namedEntities[name] as string;
    const point = hex ? Number.parseInt(hex, 16) : Number(decimal);
    const isCharacter = point > 0 && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
    return isCharacter ? String.fromCodePoint(point) : refuse('MalformedXML');
  });
}

function toElement(name: string, nodes: ParsedNode[]): XmlElement {
  const element = new XmlElement(name);
  for (const [kind, content] of nodes.flatMap((node) => Object.entries(node))) {
    if (typeof content === 'string') element.text += decodeEntities(content);
    else if (kind === '#cdata') element.text += content[0]?.['#text'] ?? '';
    else element.children.push(toElement(kind, content));
  }
  return element;
}

function countTags(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf('<'); at >= 0 && count <= maxTags; at = bytes.indexOf('<', at + 1)) count++;
  return count;
}

/** The root element, which must have the given name. Documents that declare entities of their own are refused. */
export async function parseXml(bytes: Buffer, rootName: string): Promise<XmlElement> {
  if (countTags(bytes) > maxTags) refuse('MalformedXML', `The XML has more than ${maxTags} tags`);
  const { XMLParser } = await import('fast-xml-parser');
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
  let roots: XmlElement[];
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes).trimStart();
    roots = text.includes('<!DOCTYPE') ? [] : toElement('', parser.parse(text, true)).children;
  } catch {
    roots = [];
  }
  const [root] = roots;
  return roots.length === 1 && root?.name === rootName ? root : refuse('MalformedXML');
}
