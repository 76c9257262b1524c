// One Parquet file, as far as its footer tells.
import { parquetSchema } from 'hyparquet/src/metadata.js';
import { meaningsInSchema } from '../arrow/schema.js';
import { pace } from '../bytes/pace.js';
import type { RandomAccessFile } from '../bytes/random-access.js';
import type { Unreadable } from '../columns/fault.js';
import type { Request } from '../contents.js';
import { pickFields, type RangeIndex, rangeIndexOf } from '../device/fields.js';
import { asDamage } from '../errors.js';
import { type Chunk, type Footer, parseOutline, readFooter, startOf } from './footer.js';
import { fieldsOf, type Leaf } from './schema.js';
import { rangeOfChunk } from './statistics.js';

export type Field = Leaf | RangeIndex | Unreadable;

/** The columns that were picked. */
export interface Selection {
  readonly fields: readonly Field[];
  readonly leaves: readonly Leaf[];
  /** Files whose columns are stored alike have equal keys, and can share a batch. */
  readonly key: string;
}

export interface Group {
  readonly file: RandomAccessFile;
  readonly firstRow: number;
  readonly rows: number;
  /** One for each leaf of the selection. */
  readonly chunks: readonly Chunk[];
}

export interface ParquetFile {
  readonly file: RandomAccessFile;
  readonly footer: Footer;
  readonly selection: Selection;
  /** Those that have rows, and that the caller hasn't ruled out. */
  readonly groups: readonly Group[];
}

/** Opens the files of one table. It keeps the last schema, since the next file's is usually the same. */
export class FileOpener {
  #last:
    | {
        readonly outline: Buffer;
        readonly all: readonly (Leaf | Unreadable)[];
        readonly byName: ReadonlyMap<string, Leaf | Unreadable>;
        readonly notes: string | undefined;
        selection?: Selection;
      }
    | undefined;

  async open(file: RandomAccessFile, request: Request): Promise<ParquetFile> {
    try {
      const footer = await readFooter(file);
      const selection = this.#select(footer, request);
      return { file, footer, selection, groups: await this.#groupsOf(file, footer, selection, request) };
    } catch (error) {
      throw asDamage(file.name, 'Parquet', error);
    }
  }

  #select({ outline, rows }: Footer, request: Request): Selection {
    if (!this.#last?.outline.equals(outline)) {
      const metadata = parseOutline(outline);
      const noteOf = (name: string): string | undefined =>
        metadata.key_value_metadata?.find(({ key }) => key === name)?.value;
      const all = fieldsOf(
        parquetSchema(metadata),
        meaningsInSchema(noteOf('ARROW:schema')),
        request.options.asRecords,
      );
      this.#last = {
        outline,
        all,
        byName: new Map(all.map((field) => [field.name, field])),
        notes: noteOf('pandas'),
      };
    }
    const last = this.#last;
    const index = rangeIndexOf(last.notes, rows, last.all);
    if (last.selection && index.length === 0) return last.selection;
    const fields = pickFields<Field>([...last.all, ...index], request);
    const selection = {
      fields,
      leaves: fields.filter((field) => 'page' in field),
      key: JSON.stringify(fields),
    };
    if (index.length === 0) last.selection = selection;
    return selection;
  }

  async #groupsOf(
    file: RandomAccessFile,
    footer: Footer,
    { leaves }: Selection,
    { options: { mayMatch } }: Request,
  ): Promise<Group[]> {
    const all = this.#last?.byName;
    const groups: Group[] = [];
    let firstRow = 0;
    for (const { rows, chunks } of footer.groups) {
      const rangeOf = (name: string) => {
        const leaf = all?.get(name);
        const chunk = leaf && 'page' in leaf ? chunks[leaf.index] : undefined;
        return chunk && rangeOfChunk(footer, chunk, leaf as Leaf);
      };
      if (rows > 0 && (!mayMatch || mayMatch({ file: file.name, rows, rangeOf })))
        groups.push({
          file,
          firstRow,
          rows,
          chunks: leaves.map((leaf) => checkedChunk(file, leaf, rows, chunks[leaf.index])),
        });
      firstRow += rows;
      if (pace.isDue) await pace.pause();
    }
    if (firstRow !== footer.rows) throw new Error("its row groups don't add up to its rows");
    return groups;
  }
}

function checkedChunk(file: RandomAccessFile, leaf: Leaf, rows: number, chunk: Chunk | undefined): Chunk {
  const hasRows =
    chunk &&
    Number.isSafeInteger(chunk.values) &&
    (leaf.isList ? chunk.values >= rows : chunk.values === rows);
  if (!hasRows || chunk.type !== leaf.physical || !(Number.isSafeInteger(chunk.bytes) && chunk.bytes >= 0))
    throw new Error(`a row group doesn't match the column ${leaf.name}`);
  file.checkRange(startOf(chunk), chunk.storedBytes);
  return chunk;
}
