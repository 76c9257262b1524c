import { extname } from 'node:path';

export const FORMATS = [
  'npy',
  'raw',
  'json',
  'csv',
  'tsv',
  'txt',
  'jsonl',
  'parquet',
  'arrow',
  'arrows',
  'npz',
  'safetensors',
  'fvecs',
  'ivecs',
  'bvecs',
  'png',
  'jpeg',
  'wav',
] as const;

export type Format = (typeof FORMATS)[number];

export type ImageFormat = 'png' | 'jpeg';

export const isImage = (format: Format): format is ImageFormat => format === 'png' || format === 'jpeg';

export const isMedia = (format: Format): boolean => isImage(format) || format === 'wav';

export const DELIMITERS: Partial<Record<Format, string>> = { csv: ',', tsv: '\t', txt: ' ' };

const OTHER_EXTENSIONS = new Map<string, Format>([
  ['bin', 'raw'],
  ['ndjson', 'jsonl'],
  ['pq', 'parquet'],
  ['feather', 'arrow'],
  ['ipc', 'arrow'],
  ['jpg', 'jpeg'],
]);

/** Each is long, or has a byte that text doesn't have, so a header such as PAR1,PAR2 isn't taken for one. They are in hexadecimal. */
const SIGNATURES: readonly [RegExp, Format][] = [
  [/^934e554d5059/, 'npy'],
  [/^5041523115/, 'parquet'],
  [/^4152524f57310000/, 'arrow'],
  [/^ffffffff.{6}00/, 'arrows'],
  [/^504b(0304|0506)/, 'npz'],
  [/^89504e470d0a1a0a/, 'png'],
  [/^(52494646|52463634).{8}57415645/, 'wav'],
  [/^.{8}000000007b/, 'safetensors'],
  [/^ffd8ff/, 'jpeg'],
];

export const SIGNATURE_BYTES = 12;

export const isGzipName = (name: string): boolean => /\.gz$/i.test(name);

/** The format that a file name's extension stands for, or undefined if it stands for none. A final .gz is ignored. */
export function formatOfName(name: string): Format | undefined {
  const extension = extname(name.replace(/\.gz$/i, '')).slice(1).toLowerCase();
  return OTHER_EXTENSIONS.get(extension) ?? FORMATS.find((format) => format === extension);
}

export function formatOfSignature(start: Buffer): Format | undefined {
  const hex = start.toString('hex');
  return SIGNATURES.find(([signature]) => signature.test(hex))?.[1];
}

/** Whether a file of this format may start with any bytes at all. */
export function lacksSignature(format: Format | undefined): boolean {
  return format === 'raw' || format === 'safetensors' || Boolean(format?.endsWith('vecs'));
}
