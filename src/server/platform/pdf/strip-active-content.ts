import {
  PDFArray,
  type PDFContext,
  PDFDict,
  PDFHexString,
  PDFInvalidObject,
  PDFName,
  PDFNull,
  type PDFObject,
  PDFRef,
  PDFStream,
  PDFString,
} from '@cantoo/pdf-lib';

/** Actions (ISO 32000-2, 12.6.4) that run code, start programs, open other files or send data. */
const activeActions = new Set([
  'JavaScript',
  'Launch',
  'GoToR',
  'GoToE',
  'SubmitForm',
  'ImportData',
  'Rendition',
  'Sound',
  'Movie',
  'RichMediaExecute',
  'GoTo3DView',
]);
const activeAnnotations = new Set(['FileAttachment', 'RichMedia', 'Screen', 'Movie', 'Sound', '3D']);
const activeEntries = new Set([
  'JS',
  'JavaScript',
  'EmbeddedFiles',
  'XFA',
  'NeedsRendering',
  'Collection',
  'Renditions',
  'AlternatePresentations',
]);
const embeddedFileEntries = ['F', 'UF', 'DOS', 'Mac', 'Unix'];
const plainLink = /^(https?:|mailto:|tel:|www\.)/i;

const dictOf = (object: PDFObject | undefined): PDFDict | undefined =>
  object instanceof PDFStream ? object.dict : object instanceof PDFDict ? object : undefined;

const entry = (dict: PDFDict, key: string): PDFObject | undefined => dict.lookup(PDFName.of(key));

const isString = (object: unknown): object is PDFString | PDFHexString =>
  object instanceof PDFString || object instanceof PDFHexString;

/** Some readers take a string where the standard has a name. */
function textAt(dict: PDFDict, key: string): string {
  const value = entry(dict, key);
  return value instanceof PDFName || isString(value) ? value.decodeText() : '';
}

/** Objects are judged by what they are, not by where they hang: actions can be reached in dozens of ways. */
function isActive(object: PDFObject | undefined): boolean {
  const dict = dictOf(object);
  if (!dict) return false;
  const action = textAt(dict, 'S');
  const embedded = dictOf(entry(dict, 'EF'));
  return (
    activeActions.has(action) ||
    (action === 'URI' && !plainLink.test(textAt(dict, 'URI'))) ||
    activeAnnotations.has(textAt(dict, 'Subtype')) ||
    textAt(dict, 'Type') === 'EmbeddedFile' ||
    (embedded !== undefined && embeddedFileEntries.some((key) => entry(embedded, key) instanceof PDFStream))
  );
}

/** Cuts every link to active content, then deletes whatever can no longer be reached, as its bytes would stay in the file. */
export function stripActiveContent(context: PDFContext): void {
  const { Root, Info, ID } = context.trailerInfo;
  const trailer = context.obj({ Root, Info, ID });
  const reached = new Set<PDFObject>();
  const pending: (PDFObject | undefined)[] = [trailer];
  const leadsToActive = (value: PDFObject): boolean => {
    const target = context.lookup(value);
    // Readers disagree on a reference to a reference, so what it leads to cannot be judged.
    if (target instanceof PDFRef) throw new Error('An object is only a reference');
    return isActive(target);
  };

  while (pending.length > 0) {
    const object = pending.pop();
    if (!object || reached.has(object)) continue;
    reached.add(object);
    if (object instanceof PDFInvalidObject) throw new Error('An object cannot be parsed');
    if (object instanceof PDFRef) pending.push(context.lookup(object));
    if (object instanceof PDFArray) {
      for (let index = object.size() - 1; index >= 0; index--) {
        if (!leadsToActive(object.get(index))) pending.push(object.get(index));
        // After a string it is the value of a pair in a name tree, and the pairs must stay in step.
        else if (isString(object.get(index - 1))) object.set(index, PDFNull);
        else object.remove(index);
      }
    }
    const dict = dictOf(object);
    for (const [key, value] of dict?.entries() ?? []) {
      if (activeEntries.has(key.decodeText()) || leadsToActive(value)) dict?.delete(key);
      else pending.push(value);
    }
  }

  if (!trailer.has(PDFName.of('Root'))) throw new Error('The PDF has no catalogue');
  context.trailerInfo = {
    Root,
    Info: trailer.get(PDFName.of('Info')),
    ID: trailer.get(PDFName.of('ID')),
  } as typeof context.trailerInfo;
  for (const [ref] of context.enumerateIndirectObjects()) if (!reached.has(ref)) context.delete(ref);
  context.largestObjectNumber = context.enumerateIndirectObjects().at(-1)?.[0].objectNumber ?? 0;
}
