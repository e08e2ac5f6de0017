import { findProgram, runProgram } from '../../sandbox/index.js';
import { withoutGlyphs } from '../fonts.js';
import { listNames } from '../wording.js';
import type { Task } from './engine.js';

/** Latin is always there, and the rest of what this leaves out is not drawn, or comes with a document's own font. */
const needsGlyph = /[^\0-\u024f\p{Cf}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}]/u;

export async function warnOfMissingGlyphs(task: Task, characters: Iterable<string>): Promise<void> {
  const missing = await withoutGlyphs([...characters].filter((character) => needsGlyph.test(character)));
  if (missing.length === 0) return;
  task.warn('missing_glyphs', `The server has no font for ${listNames(missing, 10)}, which may show as empty boxes.`);
}

/** LibreOffice keeps a character in a PDF's text even where it had no glyph for it. */
export async function checkPdfGlyphs(task: Task): Promise<void> {
  if (!findProgram('pdftotext')) return;
  const characters = new Set<string>();
  const onOutput = (text: string) => {
    for (const character of text) characters.add(character);
  };
  await runProgram('pdftotext', ['-q', '-raw', '-enc', 'UTF-8', '-l', '500', task.output, '-'], {
    ...task.run,
    onOutput,
  });
  await warnOfMissingGlyphs(task, characters);
  const emoji = [...characters].filter((character) => /\p{Emoji_Presentation}/u.test(character));
  if (emoji.length === 0) return;
  const { stdout } = await runProgram('pdfinfo', [task.output], task.run);
  if (!/^Producer: +LibreOffice ([4-6]\.|7\.[0-4]\b)/m.test(stdout)) return;
  task.warn(
    'missing_glyphs',
    `This server's LibreOffice leaves colour emoji out of a PDF, so ${listNames(emoji)} may be blank.`,
  );
}
