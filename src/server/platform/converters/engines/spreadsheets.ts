import { ConversionError } from '../conversion-error.js';
import { listNames } from '../wording.js';
import { type Engine, runChild, type Task } from './engine.js';
import { type Content, openSource, refuseWrongFormat } from './office-formats.js';
import { type OfficeFormat, type OfficeSettings, officeDependency, runOffice } from './run-office.js';

export interface Workbook {
  sheets: { name: string; isHidden: boolean; isEmpty: boolean }[];
  /** Whether the results that it stores for its formulas can be trusted. */
  isCalculated: boolean;
}

const readers: Partial<Record<Content, OfficeFormat>> = {
  binary: 'xls',
  officeXml: 'xlsx',
  openDocument: 'ods',
  flat: 'fods',
  xml2003: 'excelXml',
  html: 'htmlTable',
  mhtml: 'htmlTable',
};

/** The number, from 1, of the sheet that was asked for, or else of the first that shows something. */
function chooseSheet({ options, warn }: Task, { sheets }: Workbook): number {
  const visible = sheets.filter(({ isHidden }) => !isHidden);
  const asked = sheets.find(({ name }) => name.toLowerCase() === options.sheet?.toLowerCase());
  if (options.sheet && !asked) {
    const names = listNames(
      sheets.map(({ name }) => name),
      10,
    );
    throw new ConversionError('invalid_option', `There is no sheet "${options.sheet}". The workbook has ${names}.`);
  }
  const chosen = asked ?? visible.find(({ isEmpty }) => !isEmpty) ?? visible[0];
  const others = sheets.filter((sheet) => sheet !== chosen && !sheet.isEmpty).map(({ name }) => name);
  if (chosen && !asked && others.length > 0) {
    warn(
      'content_left_out',
      `A CSV holds one sheet, here ${listNames([chosen.name])}. Left out: ${listNames(others)}.`,
    );
  }
  return chosen ? sheets.indexOf(chosen) + 1 : 1;
}

async function sheetsOf(task: Task, format: OfficeFormat): Promise<Workbook> {
  if (format === 'xlsx') return runChild('workbook', task);
  await runOffice({ ...task, output: 'listed.in', outputFormat: 'xlsx' }, format);
  return runChild('workbook', task, { input: 'listed.in' });
}

async function printFlat(task: Task, input: string): Promise<void> {
  await runChild('fit-sheets', task, { input, output: 'fitted.in' });
  await runOffice({ ...task, input: 'fitted.in' }, 'fods');
}

async function convertCsv(task: Task): Promise<void> {
  if (task.outputFormat === 'csv') return runChild('csv', task);
  const input = 'flat.in';
  await runChild('csv', task, { output: input });
  await (task.outputFormat === 'pdf' ? printFlat(task, input) : runOffice({ ...task, input }, 'fods'));
}

async function convert(source: Task): Promise<void> {
  let { task, content } = await openSource(source);
  const { inputFormat, outputFormat, options } = task;
  if (options.sheet && outputFormat !== 'csv') {
    throw new ConversionError('invalid_option', 'A sheet can be chosen only for CSV. Other formats keep all of them.');
  }
  // Whatever is not clearly something else is a CSV if its name says so.
  if (content === 'text' || (inputFormat === 'csv' && (!content || !readers[content]))) return convertCsv(task);
  const format = (content && readers[content]) ?? refuseWrongFormat(task);
  if (format === 'htmlTable') {
    await runChild(content === 'html' ? 'text' : 'mail', task, { inputFormat: content, output: 'unicode.in' });
    await runChild('html-sheet', task, { input: 'unicode.in', output: 'marked.in' });
    task = { ...task, input: 'marked.in' };
  }
  const workbook = format === 'xlsx' || outputFormat === 'csv' ? await sheetsOf(task, format) : undefined;
  // Excel's own results are kept, since LibreOffice lacks some of its functions.
  const settings: OfficeSettings = { recalculate: format === 'xlsx' && !workbook?.isCalculated };
  if (workbook && outputFormat === 'csv')
    return runOffice(task, format, { ...settings, sheet: chooseSheet(task, workbook) });
  if (outputFormat !== 'pdf') return runOffice(task, format, settings);
  await runOffice({ ...task, output: 'flat.in', outputFormat: 'fods' }, format, settings);
  task.report(0.5);
  await printFlat(task, 'flat.in');
}

export const spreadsheets: Engine = { name: 'libreoffice', needs: [officeDependency('calc')], convert };
