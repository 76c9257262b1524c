export type { Column, TableColumn } from './collect/column.js';
export type { Table } from './collect/table.js';
export type { ColumnRange, PartStatistics } from './columns/statistics.js';
export type { ColumnDType, ColumnType, TimeUnit } from './columns/type.js';
export { convertFile } from './convert-file.js';
export { createTable, type ExactColumn, exactColumnOf } from './create-table.js';
export { type ColumnDescription, describeFile, type FileDescription } from './describe-file.js';
export { type ArrowTableLike, fromArrow, toArrow } from './exchange.js';
export { type Format, formatOfName } from './format.js';
export { listFiles } from './list-files.js';
export type {
  ChunkTypes,
  ConvertFileOptions,
  DescribeFileOptions,
  FromArrowOptions,
  Progress,
  ReadArrayOptions,
  ReadChunksOptions,
  ReadRecordsOptions,
  ReadTableOptions,
  WriteArrayOptions,
  WriteTableOptions,
} from './options.js';
export { readArray } from './read-array.js';
export { readChunks } from './read-chunks.js';
export { readRecords } from './read-records.js';
export { readTable } from './read-table.js';
export { recode } from './recode.js';
export type { FileRecord, RecordBatch, RecordColumn, RecordField, RecordValue } from './records/types.js';
export { type ColumnLike, columnsOf, type TableLike } from './write/given.js';
export { writeArray } from './write-array.js';
export { writeTable } from './write-table.js';
export { writeText } from './write-text.js';
