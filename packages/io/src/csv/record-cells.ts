// For records, a column is read as text and each cell is parsed by itself. So no cell has to fit the others' dtype.
import type { Request } from '../contents.js';
import { badFile, quote } from '../errors.js';
import { Refusal } from '../host/cell.js';
import { requestedKind } from '../options.js';
import { numberOrText } from '../records/numbers.js';
import type { RecordColumn, RecordValue } from '../records/types.js';
import { Column, type Kind } from './column.js';
import {
  isBool,
  isList,
  isMissing,
  isNumber,
  itemsOfList,
  type NumberStyle,
  withoutRemark,
} from './numbers.js';

/** Postal codes and telephone numbers, which would lose their zero or their plus sign. */
const CODE = /^(0\d+|\+\d{7,})$/;

function holdsOf({ kind, type, fault }: Column, cells: readonly string[]): RecordColumn['holds'] {
  if (kind === 'list')
    return fault || new Set(cells.filter(isList).map((cell) => itemsOfList(cell).length)).size > 1
      ? 'lists'
      : 'vectors';
  if (kind === 'number' || kind === 'bool') return type?.dtype.includes('int') ? 'integers' : 'numbers';
  return kind === 'text' ? kind : kind ? 'other' : 'nulls';
}

const kindOf = (cell: string): Kind =>
  isBool(cell) ? 'bool' : isNumber(cell) ? 'number' : isList(cell) ? 'list' : 'text';

/** A cell that isn't of its column's kind stays text, and so does a time. */
function parserOf(
  { name, kind: sampled }: Column,
  style: NumberStyle,
  file: string,
): (cell: string) => RecordValue {
  let kind = sampled;
  return (cell) => {
    const text = withoutRemark(cell);
    if (kind !== 'text' && isMissing(cell.trim())) return null;
    kind ??= kindOf(text);
    if (kind === 'bool' && isBool(text)) return text.toLowerCase() === 'true';
    if (kind === 'list' && isList(text))
      return itemsOfList(text).map((item) => (isMissing(item) ? null : numberOrText(item)));
    if (kind !== 'number' || CODE.test(text) || !isNumber(text)) return cell;
    const plain = style.toPlain(text);
    if (!(plain instanceof Refusal)) return numberOrText(plain, cell);
    throw badFile(file, `the column ${quote(name)}: ${quote(text)} ${plain.reason.replace(/\.?$/, '.')}`);
  };
}

/** `cellsOf` gives a column's cells in the sample. The kernels still parse what the caller needs as numbers, or gave a dtype. */
export function columnsForRecords(
  columns: readonly Column[],
  cellsOf: (index: number) => readonly string[],
  style: NumberStyle,
  { name: file, options }: Request,
): Column[] {
  const described = columns.map((column, index) => ({
    name: column.name,
    holds: holdsOf(column, column.kind === 'list' ? cellsOf(index) : []),
  }));
  const roles = options.cellRoles?.(described);
  const [text, numbers] = [new Set(roles?.text), new Set(roles?.numbers)];
  return columns.map((column, index) => {
    const { name, kind } = column;
    const hasDtype = requestedKind(options, name) ?? (kind === 'number' && !text.has(name) && options.dtype);
    if (kind === 'text' || hasDtype || numbers.has(name)) return column;
    const asText = new Column(name, style);
    asText.begin('text');
    asText.quoting = column.quoting;
    asText.cells = {
      holds: (described[index] as RecordColumn).holds,
      parse: text.has(name) ? (cell) => (isMissing(cell) ? null : cell) : parserOf(column, style, file),
    };
    return asText;
  });
}
