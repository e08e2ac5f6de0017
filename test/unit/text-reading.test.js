import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { assumedEncoding, decodeText, encodingNamed, looksGarbled } from '../../dist/contract/text.js';
import { parseCsv } from '../../dist/server/platform/converters/children/parse-csv.js';
import { decodeNames } from '../../dist/server/platform/converters/children/zip-names.js';

const asWestern = (text, encoding) => decodeText(iconv.encode(text, encoding), assumedEncoding);

test.each([
  'José,Zürich,£5,20°C,5µm,3 m³',
  '« Où êtes-vous ? » L’été à Besançon… œuvre créée',
  'Grüße, Größe, „Maß“ – 5 €',
  '¿Qué año? ¡Sí! Nº 1ª',
  'São João, informações, SEÇÃO',
  'Søren Ærø, hääyö, jäääär, così è',
  'Þórður Guðmundsson',
])('Western text is read without naming its encoding: %s', (text) => {
  expect(asWestern(text, 'windows-1252')).toBe(text);
  expect(looksGarbled(text)).toBe(false);
});

test.each([
  ['utf8', 'José, Zürich'],
  ['cp1250', 'Michał, Białystok'],
  ['cp1250', 'Jiří, město'],
  ['macintosh', 'José'],
  ['cp1251', 'Иван'],
  ['cp1253', 'Αθήνα'],
  ['cp1254', 'Ayşe, Muğla'],
  ['cp1255', 'ירושלים'],
  ['cp1256', 'القاهرة'],
  ['cp874', 'กรุงเทพ'],
  ['cp932', 'テスト'],
  ['gbk', '姓名,城市'],
  ['big5', '姓名,城市,臺北'],
  ['cp949', '이름,서울'],
])('%s is not taken for Western text: %s', (encoding, text) => {
  expect(looksGarbled(asWestern(text, encoding))).toBe(true);
});

test('encodings are known by their labels and by their Windows numbers', () => {
  const labels = ['Latin1', 'CP932', 'cp1251', 'cp28592', 'cp866', 'klingon', 'iso-2022-kr'];
  expect(labels.map(encodingNamed)).toEqual([
    'windows-1252',
    'shift_jis',
    'windows-1251',
    'iso-8859-2',
    'ibm866',
    undefined,
    undefined,
  ]);
});

test.each([
  ['cp850', 'Relatório São João.txt'],
  ['cp850', 'Søren.txt'],
  ['cp852', 'Łódź miesiąc.txt'],
  ['cp866', 'Договор.txt'],
  ['cp866', 'План.txt'],
  ['gbk', '工作报告/年度总结.txt'],
  ['big5', '會議通知.txt'],
  ['euc-kr', '보고서.txt'],
])('a ZIP name in %s is refused until its encoding is named: %s', (encoding, name) => {
  const names = [iconv.encode(name, encoding)];
  expect(() => decodeNames(names, undefined)).toThrow('Name the encoding');
  expect(decodeNames(names, encoding)).toEqual([name]);
});

test.each([
  ['cp437', 'Größe Übung.txt'],
  ['cp437', 'élève à côté.txt'],
  ['cp437', 'Año nº 2.txt'],
  ['cp932', '夢.txt'],
  ['cp932', 'ﾃｽﾄ資料.txt'],
  ['cp932', '新しいフォルダー/見積書.xlsx'],
])('a ZIP name in %s is read as it is: %s', (encoding, name) => {
  expect(decodeNames([iconv.encode(name, encoding)], undefined)).toEqual([name]);
});

// biome-ignore format: one row for each case
test.each([
  ['a space before a quote', 'name, city\nAda, "Paris, FR"\n', [['name', 'city'], ['Ada', 'Paris, FR']]],
  ['a space after each semicolon', 'a; b\n1; 2\n', [['a', 'b'], ['1', '2']]],
  ['a space that belongs to its cell', 'a,b\n1, 2\n', [['a', 'b'], ['1', ' 2']]],
  ['one column of amounts', 'Preis\r\n1,50\r\n-1.002,25 €\r\n', [['Preis'], ['1,50'], ['-1.002,25 €']]],
  ['one column of names', 'Name\nDoe, Jane\nPlato\n', [['Name'], ['Doe, Jane'], ['Plato']]],
  ['a title above a table', 'Report\nid,n\n1,50\n', [['Report'], ['id', 'n'], ['1', '50']]],
  ['bars', 'a|b\nx, y|2\n', [['a', 'b'], ['x, y', '2']]],
  ['a quoted hint', '"sep=^"\na^b\n', [['a', 'b']]],
])('a CSV with %s is split as meant', (_, text, rows) => {
  expect(parseCsv(text)).toEqual(rows);
});

test('a named delimiter wins', () => {
  expect(parseCsv('Report\n1,50\n', ',')).toEqual([['Report'], ['1', '50']]);
});
