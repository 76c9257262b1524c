// The files that a folder, a pattern or a list stands for.
import { type BigIntStats, existsSync, statSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { pace } from '../bytes/pace.js';
import { asFileError, badFile } from '../errors.js';
import { type Format, formatOfName } from '../format.js';

export interface FoundFile {
  readonly path: string;
  readonly size: number;
  readonly isRegular: boolean;
  /** The folders above it that may name partitions. */
  readonly folders: readonly string[];
}

const MAX_DEPTH = 32;
/** Writers leave such files beside the data: _SUCCESS, _metadata, checksums, and folders of work in progress. */
const HIDDEN = /^\.|^_[^=]*$/;

/** Making it takes milliseconds, which a program that reads single files needn't spend. */
let collator: Intl.Collator | undefined;

/** As people count, so that part-2 comes before part-10, and the same in every locale. */
function inOrder(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

/** Undefined for the path of one file, whether that exists or not. */
export async function findFiles(
  source: string | readonly string[],
  format: Format | undefined,
): Promise<FoundFile[] | undefined> {
  if (typeof source === 'string' && !isFolder(source) && !isPattern(source)) return undefined;
  const files: FoundFile[] = [];
  for (const given of [source].flat()) {
    const isGivenFolder = isFolder(given);
    const paths = isGivenFolder
      ? dataFilesAmong(await filesUnder(given), format)
      : isPattern(given)
        ? await filesLike(given)
        : [given];
    if (paths.length === 0)
      throw badFile(
        given,
        isGivenFolder ? 'it is a directory with no files to read.' : 'no file matches this pattern.',
      );
    for (const path of paths) {
      // Under a folder that was named, only the folders within it count, as in pyarrow.
      const folders = dirname(isGivenFolder ? relative(given, path) : path).split(sep);
      const status = statusOf(path);
      files.push({ path, size: Number(status.size), isRegular: status.isFile(), folders });
      if (pace.isDue) await pace.pause();
    }
  }
  return files;
}

function statusOf(path: string): BigIntStats {
  try {
    return statSync(path, { bigint: true });
  } catch (error) {
    throw asFileError('read', path, error);
  }
}

const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false, bigint: true })?.isDirectory() ?? false;

/** A file that has such a name is taken as it is. */
const isPattern = (path: string): boolean => /[*?[{]/.test(path) && !existsSync(path);

async function filesLike(pattern: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const paths = await glob(pattern, { absolute: pattern.startsWith('/'), expandDirectories: false });
  // A pattern that spells out such a name wants it.
  const isHidden = (part: string): boolean =>
    HIDDEN.test(part) &&
    !pattern.split('/').some((given) => given === part || (given[0] === part[0] && /[*?[{]/.test(given)));
  return paths.filter((path) => !path.split('/').some(isHidden)).sort(inOrder);
}

/** `above` has the real paths of the folders on the way here, since a link may lead back to one. */
async function filesUnder(folder: string, above: readonly string[] = []): Promise<string[]> {
  const real = await realpath(folder);
  if (above.includes(real)) return [];
  if (above.length > MAX_DEPTH)
    throw badFile(folder, `its folders nest deeper than the limit of ${MAX_DEPTH}.`);
  const entries = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => !HIDDEN.test(name));
  const paths: string[][] = [];
  for (const entry of entries.sort((a, b) => inOrder(a.name, b.name))) {
    const path = join(folder, entry.name);
    paths.push(
      entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path))
        ? await filesUnder(path, [...above, real])
        : [path],
    );
  }
  return paths.flat();
}

/** A README beside Parquet files is no data. But Hive's files have no extension, and those are. */
function dataFilesAmong(paths: readonly string[], format: Format | undefined): string[] {
  const isNote = (path: string): boolean => /(^|\/)(readme|licen[cs]e)[^/]*$|\.(md|crc)$/i.test(path);
  const others = paths.filter((path) => !isNote(path));
  const formats = new Set(others.map(formatOfName).filter((own) => own !== undefined));
  if (format && formats.has(format))
    return others.filter((path) => (formatOfName(path) ?? format) === format);
  if (formats.size <= 1) return others;
  throw badFile(
    dirname(others[0] as string),
    `it has files of the formats ${[...formats].join(' and ')}. Pick some with a pattern, such as *.${[...formats][0]}.`,
  );
}
