import { type DecimalMark, isNumeric } from './numbers.js';
import { SPACES, sampleRows, usedWidth } from './records.js';

/** In order of trust: commas also occur in numbers, and spaces in almost anything. */
const CANDIDATES = ['\t', ';', '|', ',', SPACES];

/** Stands in where there is one column. No text contains it. */
export const NO_DELIMITER = '\0';

/** The first delimiter that makes every cell a number, else the first that makes some. */
export function findDelimiter(sample: string, decimal: DecimalMark | undefined): string {
  const declared = /^sep=(.)$/m.exec(sample.slice(0, 6))?.[1];
  if (declared) return declared;
  const trials = CANDIDATES.filter((delimiter) => sample.includes(delimiter)).flatMap((delimiter) => {
    const rows = sampleRows(sample, delimiter).filter(({ cells }) => cells.some(isNumeric));
    // Beside decimal commas, a comma can only part cells that are quoted.
    if (delimiter === decimal && !/",|,"/.test(sample)) return [];
    const split = rows.filter((row) => usedWidth(row) > 1);
    if (split.length === 0 || split.length < rows.length / 2) return [];
    const pure = split.filter(({ cells }) => cells.every((cell) => cell === '' || isNumeric(cell)));
    return [{ delimiter, rows: split.length, isPure: pure.length > split.length / 2 }];
  });
  // A delimiter that works on a title alone doesn't count.
  const most = Math.max(
    sampleRows(sample, NO_DELIMITER).filter(({ cells }) => cells.some(isNumeric)).length / 2,
    ...trials.map(({ rows }) => rows),
  );
  const serious = trials.filter(({ rows }) => rows > most / 2);
  return (
    (serious.find(({ isPure }) => isPure) ?? serious[0])?.delimiter ?? delimiterOfOneColumn(sample, decimal)
  );
}

/** Spreadsheets pad short rows, and a header alone still has its columns. */
function delimiterOfOneColumn(sample: string, decimal: DecimalMark | undefined): string {
  const numbers = (delimiter: string): number =>
    sampleRows(sample, delimiter)
      .flatMap(({ cells }) => cells)
      .filter(isNumeric).length;
  const candidates = CANDIDATES.filter(
    (delimiter) => delimiter !== SPACES && delimiter !== decimal && sample.includes(delimiter),
  );
  const unsplit = numbers(NO_DELIMITER);
  const padding = candidates.find((delimiter) => numbers(delimiter) > unsplit || unsplit === 0);
  // Keeping the comma means that a stray 1,5 among whole numbers is a ragged row, not a silent 1.5.
  return padding ?? (decimal === ',' ? NO_DELIMITER : ',');
}
