// NumPy's zip archive of .npy files, through yauzl and yazl.
import { PassThrough, Readable } from 'node:stream';
import crc32 from 'crc-32';
import yauzl from 'yauzl';
import yazl from 'yazl';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { type Write, writeToStream } from '../bytes/sink.js';
import { ByteSource } from '../bytes/source.js';
import { ColumnFault } from '../columns/fault.js';
import type { Contents, Request } from '../contents.js';
import { pumpOut } from '../device/pump.js';
import { asDamage, badFile, cutShort, quote } from '../errors.js';
import { badOption, type Progress } from '../options.js';
import { byteLengthOf, type SourceArray } from '../write/source.js';
import { type Member, openArchive } from './archive.js';
import { encodeHeader, readHeader } from './npy-header.js';
import { sharesOf } from './progress.js';

const EXTENSION = '.npy';
/** Deflate can't pack more bytes than this into one. */
const MAX_DEFLATE_RATIO = 1032;
const READ_AHEAD_BYTES = 64 * 1024;

class ZipBytes extends yauzl.RandomAccessReader {
  /** yauzl makes two tiny reads for each entry in the list of contents, so reads of that list are served from larger ones. */
  isListing = true;
  #ahead: { readonly start: number; readonly bytes: Buffer } | undefined;

  constructor(private readonly file: RandomAccessFile) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(ByteSource.ofRange(this.file.name, this.file, start, end - start).chunks(), {
      objectMode: false,
    });
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null) => void,
  ): void {
    this.#fill(buffer.subarray(offset, offset + length), position).then(() => done(null), done);
  }

  async #fill(into: Buffer, position: number): Promise<void> {
    if (!this.isListing) return this.file.fill(into, position);
    let ahead = this.#ahead;
    if (!ahead || position < ahead.start || position + into.length > ahead.start + ahead.bytes.length) {
      const length = Math.max(into.length, Math.min(READ_AHEAD_BYTES, this.file.size - position));
      ahead = this.#ahead = { start: position, bytes: await this.file.read(position, length) };
    }
    ahead.bytes.copy(into, 0, position - ahead.start);
  }
}

export async function openNpz(source: ByteSource, request: Request): Promise<Contents> {
  const file = await source.rest();
  const members: Member[] = [];
  const bytes = new ZipBytes(file);
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(bytes, file.size, { autoClose: false });
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith(EXTENSION)) members.push(memberOf(source, file, zip, entry, request));
    }
  } catch (error) {
    if (/^End of central directory/.test((error as Error).message))
      throw cutShort(file.name, 'it is a zip archive without its list of contents');
    throw asDamage(file.name, 'zip', error);
  }
  bytes.isListing = false;
  if (members.length > 0) return openArchive('npz', members, request);
  throw badFile(
    file.name,
    'it is a zip archive with no .npy files in it, such as an Excel workbook. Save it as CSV.',
  );
}

function memberOf(
  archive: ByteSource,
  file: RandomAccessFile,
  zip: yauzl.ZipFile,
  entry: yauzl.Entry,
  { options }: Request,
): Member {
  const name = entry.fileName.slice(0, -EXTENSION.length);
  const where = `${file.name}, array ${quote(name)}`;
  const { compressedSize, uncompressedSize } = entry;
  if (compressedSize > file.size || uncompressedSize > compressedSize * MAX_DEFLATE_RATIO)
    throw badFile(where, `it is damaged: it promises ${uncompressedSize} bytes, which the file can't hold.`);

  async function* checkedBytes(): AsyncGenerator<Buffer> {
    let checksum = 0;
    try {
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        checksum = crc32.buf(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      throw asDamage(where, 'zip', error);
    }
    if (checksum >>> 0 !== entry.crc32) throw badFile(where, 'it is damaged: its checksum is wrong.');
  }

  return {
    name,
    async open() {
      const source = archive.alsoClose(
        ByteSource.ofStream(where, checkedBytes(), undefined, uncompressedSize),
      );
      try {
        return { source, layout: await readHeader(source, options.dtype) };
      } catch (error) {
        await source.close();
        const { cause } = error as Error;
        throw cause instanceof ColumnFault ? cause : error;
      }
    },
  };
}

/** Stored, not compressed, as by numpy.savez. */
export async function writeNpz(
  arrays: ReadonlyMap<string, SourceArray>,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  const unfit = [...arrays.keys()].find((name) => /^\/|^[a-z]:|\\|(^|\/)\.\.\//i.test(name));
  if (unfit !== undefined)
    throw badOption('A name in a .npz file', 'one that is a relative path in a zip archive', unfit);
  const zip = new yazl.ZipFile();
  const inputs = [...arrays].map(([name, array]) => {
    const [input, header] = [new PassThrough(), encodeHeader(array.dtype, array.shape)];
    // A fixed date makes equal arrays give equal files.
    zip.addReadStream(input, name + EXTENSION, {
      compress: false,
      size: header.length + byteLengthOf(array),
      mtime: new Date(1980, 0, 2),
      forceDosTimestamp: true,
    });
    input.write(header);
    return input;
  });
  zip.end();

  async function feed(): Promise<void> {
    for (const [index, [array, onShare]] of sharesOf([...arrays.values()], onProgress).entries()) {
      const input = inputs[index] as PassThrough;
      await writeToStream(input, (send) => pumpOut(array, send, onShare));
      input.end();
    }
  }
  async function drain(): Promise<void> {
    for await (const chunk of zip.outputStream) await write(chunk);
  }
  try {
    await Promise.all([feed(), drain()]);
  } finally {
    // If either has failed, this ends the other.
    for (const stream of [...inputs, zip.outputStream as PassThrough]) stream.destroy();
  }
}
