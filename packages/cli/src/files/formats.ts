// The kinds of input, which decide what flags apply to each, and the formats that are of each kind.
import type { Format } from '@warpdock/io';

export type InputKind =
  /** One array, in a binary format that states its dtype. */
  | 'array'
  /** An image or a recording, which is one array in a dtype that its format chose. */
  | 'media'
  /** Named columns or arrays, in a binary format that states their dtypes. */
  | 'columns'
  /** JSON that holds one array. */
  | 'json'
  /** JSON that holds objects, whose members are columns. */
  | 'records'
  /** Text such as CSV. */
  | 'delimited'
  /** Bytes with no header. */
  | 'raw'
  /** A value that is written on the command line itself. */
  | 'literal'
  /** A file whose name doesn't give its format. */
  | 'unknown';

export const KIND_OF_FORMAT: Readonly<Record<Format, InputKind>> = {
  npy: 'array',
  raw: 'raw',
  csv: 'delimited',
  tsv: 'delimited',
  txt: 'delimited',
  json: 'json',
  jsonl: 'records',
  parquet: 'columns',
  arrow: 'columns',
  arrows: 'columns',
  npz: 'columns',
  safetensors: 'columns',
  fvecs: 'array',
  ivecs: 'array',
  bvecs: 'array',
  png: 'media',
  jpeg: 'media',
  wav: 'media',
};

/** Whether it is binary and has one array, and so can hold neither columns nor text. */
export const isBinaryArray = (kind: InputKind): boolean => ['array', 'media', 'raw'].includes(kind);
