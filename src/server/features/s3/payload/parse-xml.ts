import { minute } from '../../../platform/clock.js';
import { KiB, MiB } from '../../../platform/sizes.js';
import { startThread, type Thread } from '../../../platform/threads.js';
import { refuse } from '../protocol/errors.js';
import type { XmlTree } from './xml-tree.js';

export class XmlElement {
  constructor(
    readonly name: string,
    readonly text: string,
    readonly children: XmlElement[],
  ) {}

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

/** What each kind of document can use. Ten thousand parts with every optional field stay within theirs. */
const boundsByRoot: Record<string, { bytes: number; tags: number }> = {
  CompleteMultipartUpload: { bytes: 4 * MiB, tags: 200_000 },
  Delete: { bytes: 4 * MiB, tags: 13_000 },
  LifecycleConfiguration: { bytes: MiB, tags: 50_000 },
};
const otherBounds = { bytes: 256 * KiB, tags: 10_000 };
/** On average, with its attributes. Some clients repeat the namespace in each tag. */
const bytesPerTag = 64;
/** A longer document would hold the event loop for more than some milliseconds. */
const maxParsedInline = 32 * KiB;

export const maxXmlBytes = (rootName = ''): number => (boundsByRoot[rootName] ?? otherBounds).bytes;

const [lessThan = 0, greaterThan, exclamation] = Buffer.from('<>!');

function requireUsableSize(bytes: Buffer, rootName: string): void {
  const { tags: maxTags } = boundsByRoot[rootName] ?? otherBounds;
  let tags = 0;
  let markup = 0;
  for (let at = bytes.indexOf(lessThan); at >= 0; ) {
    if (++tags > maxTags) refuse('MalformedXML', `The XML has more than ${maxTags} tags`);
    const next = bytes.indexOf(lessThan, at + 1);
    // Comments and CDATA are text.
    if (bytes[at + 1] !== exclamation) {
      const end = next < 0 ? bytes.length : next;
      for (let inTag = at; inTag < end && bytes[inTag] !== greaterThan; inTag++) markup++;
    }
    at = next;
  }
  if (markup > maxTags * bytesPerTag) refuse('MalformedXML', 'The XML has more attributes than the request can use');
}

let thread: Thread | undefined;

async function rootsOf(bytes: Buffer): Promise<XmlTree[]> {
  if (bytes.length <= maxParsedInline) return (await import('./xml-tree.js')).readRoots(bytes);
  thread ??= startThread(new URL('./xml-tree.js', import.meta.url), { minThreads: 0, idleTimeout: minute });
  return JSON.parse(await thread.run(bytes, { name: 'readRootsAsJson' }));
}

const toElement = ([name, text, children]: XmlTree): XmlElement => new XmlElement(name, text, children.map(toElement));

/** The root element, which must have the given name. Documents that declare entities of their own are refused. */
export async function parseXml(bytes: Buffer, rootName: string): Promise<XmlElement> {
  requireUsableSize(bytes, rootName);
  const roots = await rootsOf(bytes);
  const [root] = roots;
  return roots.length === 1 && root?.[0] === rootName ? toElement(root) : refuse('MalformedXML');
}
