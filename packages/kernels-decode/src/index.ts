export { type ArrayTask, decodeArrays, OPERATIONS, taskRow } from './arrow/decode-arrays.js';
export { convertValues, decimalValues } from './columns/convert.js';
export { measureLists, packLists } from './columns/lists.js';
export { fillNulls, findNulls, placeColumns, takeRows } from './columns/rows.js';
export {
  BLOCK_CELLS,
  type Block,
  blockRow,
  CODECS,
  checksumRanges,
  decompress,
  decompressZstd,
} from './compression/decompress.js';
export {
  CELL_FLAGS,
  CELL_KINDS,
  type CellColumn,
  cellColumnRow,
  NO_ROW,
  parseCells,
  unquoteTexts,
} from './csv/parse-cells.js';
export { checkRows, listOddRows, ODD_ROW, splitCells } from './csv/split-cells.js';
export {
  WRITE_FAILURES,
  WRITTEN_CELLS,
  WRITTEN_KINDS,
  type WrittenColumn,
  writtenRow,
} from './encode/column.js';
export { compressSnappy, encodePages, LONGEST_BOUND, PAGE_CONTENTS } from './encode/encode-pages.js';
export { formatRows } from './encode/format-rows.js';
export { scanJson } from './json/scan-json.js';
export { JSON_LIMITS, JSON_STATE_CELLS, JSON_TOKENS, type JsonState, jsonStateOf } from './json/tape.js';
export {
  decodePages,
  findLists,
  PAGE_CELLS,
  PAGE_PROBLEMS,
  type PageType,
  STORED,
  withRoom,
} from './parquet/decode-pages.js';
export { LAYOUT_CELLS, type Layout, layoutRow, planPages } from './parquet/plan-pages.js';
export {
  HEADER_CELLS,
  type PageHeader,
  pageHeaderAt,
  SCAN_ENDS,
  ScanTotals,
  type Stretch,
  scanPages,
  stretchRow,
} from './parquet/scan-pages.js';
export { FILLERS, NULL_SPAN } from './tables.js';
export { appendTexts, findTexts, slotsFor } from './texts/find-texts.js';
