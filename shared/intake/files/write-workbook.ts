// The smallest .xlsx that holds some sheets' values. Nothing else of the original survives: no comment, cache or
// shared string that could still name an erased student.

import { strToU8, zipSync } from 'fflate';
import { SECONDS_A_DAY } from '../../days.ts';
import { SERIAL_OF_1970 } from '../values/dates.ts';
import type { Sheet, SheetCell } from './workbook.ts';

const OPEN_XML = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`;
const RELATION = `${OPEN_XML}/officeDocument/2006/relationships`;
/** Style 1 is a date with its time. */
const STYLES =
  `<styleSheet ${MAIN}><fonts><font/></fonts><fills><fill><patternFill/></fill></fills><borders><border/></borders>` +
  '<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="22" applyNumberFormat="1"/></cellXfs></styleSheet>';

const escaped = (text: string): string =>
  text
    .replace(/_(?=x[\da-f]{4}_)|[^\t\n -\uFFFD]/gi, (char) => `_x${char.charCodeAt(0).toString(16).padStart(4, '0')}_`)
    .replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

const columnLetters = (index: number): string =>
  (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

function cellXml(cell: SheetCell, address: string): string {
  if (cell === null) return '';
  if (typeof cell === 'string')
    return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escaped(cell)}</t></is></c>`;
  if (typeof cell === 'boolean') return `<c r="${address}" t="b"><v>${+cell}</v></c>`;
  if (cell instanceof Date)
    return `<c r="${address}" s="1"><v>${cell.getTime() / 1000 / SECONDS_A_DAY + SERIAL_OF_1970}</v></c>`;
  return `<c r="${address}"><v>${escaped(cell.digits)}</v></c>`;
}

function sheetXml({ rows }: Sheet): string {
  const body = rows.map(
    (row, i) => `<row r="${i + 1}">${row.map((cell, j) => cellXml(cell, columnLetters(j) + (i + 1))).join('')}</row>`,
  );
  return `<worksheet ${MAIN}><sheetData>${body.join('')}</sheetData></worksheet>`;
}

function relationships(targets: [type: string, path: string][]): string {
  const items = targets.map(
    ([type, path], i) => `<Relationship Id="rId${i + 1}" Type="${RELATION}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${OPEN_XML}/package/2006/relationships">${items.join('')}</Relationships>`;
}

export function writeWorkbook(sheets: Sheet[]): Uint8Array {
  const inner: [type: string, path: string, xml: string][] = [
    ...sheets.map((sheet, i): [string, string, string] => [
      'worksheet',
      `worksheets/sheet${i + 1}.xml`,
      sheetXml(sheet),
    ]),
    ['styles', 'styles.xml', STYLES],
  ];
  const types = [['sheet.main', 'workbook.xml'], ...inner].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const entries = sheets.map(({ name }, i) => `<sheet name="${escaped(name)}" sheetId="${i + 1}" r:id="rId${i + 1}"/>`);
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${OPEN_XML}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATION}"><sheets>${entries.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships(inner.map(([type, path]) => [type, path])),
    ...Object.fromEntries(inner.map(([, path, xml]) => [`xl/${path}`, xml])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}
