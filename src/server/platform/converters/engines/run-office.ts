import { existsSync, realpathSync } from 'node:fs';
import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findProgram, pathForChild, runProgram } from '../../sandbox/index.js';
import { unreadable } from '../conversion-error.js';
import type { Dependency, Task } from './engine.js';
import { checkPdfGlyphs } from './glyphs.js';

/** Left to guess, LibreOffice reads anything at all as plain text. */
const readers = {
  doc: 'MS Word 97',
  docx: 'MS Word 2007 XML',
  odt: 'writer8',
  fodt: 'OpenDocument Text Flat XML',
  wordXml: 'MS Word 2003 XML',
  rtf: 'Rich Text Format',
  txt: 'Text (encoded):UTF8',
  html: 'HTML (StarWriter)',
  xls: 'MS Excel 97',
  xlsx: 'Calc MS Excel 2007 XML',
  ods: 'calc8',
  fods: 'OpenDocument Spreadsheet Flat XML',
  excelXml: 'MS Excel 2003 XML Orcus',
  htmlTable: 'calc_HTML_WebQuery',
  ppt: 'MS PowerPoint 97',
  pptx: 'Impress MS PowerPoint 2007 XML',
  odp: 'impress8',
};
export type OfficeFormat = keyof typeof readers;

const writers: Record<string, string> = {
  ...readers,
  html: 'HTML (StarWriter):EmbedImages',
  // Commas, quotes, UTF-8, and cells as they are shown. The sheet's number follows.
  csv: 'Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,',
};

const setting = (path: string, name: string, value: string | number) =>
  `<item oor:path="/org.openoffice.Office.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`;

export interface OfficeSettings {
  /** Calculates an XLSX's formulas anew. */
  recalculate?: boolean;
  /** The sheet to write as CSV, from 1. */
  sheet?: number;
}

const profileFor = ({
  recalculate,
}: OfficeSettings) => `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">
${setting('Common/Security/Scripting', 'DisableMacrosExecution', 'true')}
${setting('Common/Security/Scripting', 'BlockUntrustedRefererLinks', 'true')}
${setting('Calc/Formula/Load', 'OOXMLRecalcMode', recalculate ? 0 : 1)}
</oor:items>`;

/** Distributions package Writer, Calc and Impress apart, and each brings a file of settings. */
export const officeDependency = (part: 'writer' | 'calc' | 'impress'): Dependency => ({
  packageName: `libreoffice-${part}-nogui`,
  isMet() {
    const program = findProgram('soffice');
    const registry = program && join(dirname(realpathSync(program)), '../share/registry');
    return !!registry && (!existsSync(registry) || existsSync(join(registry, `${part}.xcd`)));
  },
});

/** Converts `task.input`, read as `format`. The profile lies in the job's own folder, so jobs never meet. */
export async function runOffice(task: Task, format: OfficeFormat, settings: OfficeSettings = {}): Promise<void> {
  const { input, output, outputFormat, run } = task;
  const profile = run.folder.file('profile/user');
  // A job's later runs start sooner with the profile of its first, whose settings then hold.
  if (await mkdir(profile, { recursive: true })) {
    await writeFile(join(profile, 'registrymodifications.xcu'), profileFor(settings), { flag: 'wx' });
  }
  const target = outputFormat === 'pdf' ? 'pdf' : `${outputFormat}:${writers[outputFormat]}${settings.sheet ?? ''}`;
  const before = await readdir(run.folder.path);
  const { stderr } = await runProgram(
    'soffice',
    [
      `-env:UserInstallation=${pathToFileURL(await pathForChild(run.folder, 'profile'))}`,
      ...['--headless', '--norestore', `--infilter=${readers[format]}`],
      ...['--convert-to', target, '--outdir', '.', input],
    ],
    run,
  );
  if (/cannot be started/.test(stderr)) throw new Error(`LibreOffice does not start: ${stderr}`);
  // It exits with 0 even if it could not read the file. The name of a CSV includes that of its sheet.
  const written = (await readdir(run.folder.path)).find(
    (name) => name.endsWith(`.${outputFormat}`) && !before.includes(name),
  );
  if (!written) {
    throw Object.assign(unreadable(task.inputFormat, 'it is damaged or protected by a password'), { cause: stderr });
  }
  await rename(run.folder.file(written), run.folder.file(output));
  if (outputFormat === 'pdf') await checkPdfGlyphs(task);
}
