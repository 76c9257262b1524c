// A source that is converted. It may have to be read more than once, since text shows what it holds only as it is read.
import { stat } from 'node:fs/promises';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { ByteSource } from '../bytes/source.js';
import type { Contents, Request } from '../contents.js';
import type { Batch } from '../device/column.js';
import { Workspace } from '../device/workspace.js';
import { asFileError } from '../errors.js';
import { Input } from '../input.js';
import { type ReadOptions, type Source, warn } from '../options.js';

/** One reading from the start. */
export interface Pass {
  readonly work: Workspace;
  readonly contents: Contents;
  readonly request: Request;
  /** Gives a failure of the system as one of reading, and not of writing. */
  reported(batches: AsyncIterable<Batch>): AsyncGenerator<Batch>;
}

const SUBJECT = 'convertFile';
/** The writer has copies of the rows too, so the reader gets less memory than it does alone. */
const WORK_BYTES = 2 ** 25;

export class Reading {
  readonly name: string;
  readonly #warned = new Set<string>();
  #pipe: ByteSource | undefined;
  #copy: RandomAccessFile | undefined;

  constructor(
    private readonly source: Source,
    readonly options: ReadOptions,
  ) {
    this.name = new Input(SUBJECT, source, 'table', options).request.name;
  }

  async pass<T>(purpose: Request['purpose'], more: ReadOptions, use: (pass: Pass) => Promise<T>): Promise<T> {
    const options = { ...this.options, name: this.name, onWarning: this.warnOnce, ...more };
    const input = new Input(SUBJECT, await this.#fromStart(), purpose, options);
    async function* reported(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
      try {
        yield* batches;
      } catch (error) {
        throw input.asError(error);
      }
    }
    return input.read(async (contents) => {
      using work = new Workspace(undefined, 0, WORK_BYTES);
      return await use({ work, contents, request: input.request, reported });
    });
  }

  async close(): Promise<void> {
    await this.#pipe?.close();
  }

  readonly warnOnce = (message: string): void => {
    if (!this.#warned.has(message)) warn(this.options, message);
    this.#warned.add(message);
  };

  /** What comes from a pipe is copied to a temporary file. */
  async #fromStart(): Promise<Source> {
    const { source, name, options } = this;
    try {
      if (Symbol.asyncIterator in Object(source))
        this.#pipe ??= ByteSource.ofStream(name, source as AsyncIterable<Uint8Array>, options.onProgress);
      else if (!Array.isArray(source) && (await isPipe(name)))
        this.#pipe ??= await ByteSource.ofFile(name, options.onProgress);
      this.#copy ??= await this.#pipe?.rest();
    } catch (error) {
      throw asFileError('read', name, error);
    }
    return this.#copy ? ByteSource.ofRange(name, this.#copy, 0, this.#copy.size).chunks() : source;
  }
}

/** Devices count too, since they also give or take their bytes only once. */
export async function isPipe(path: string): Promise<boolean> {
  // After a plain stat of a pipe, Node resolves the next import without following links.
  const status = await stat(path, { bigint: true }).catch(() => undefined);
  return status !== undefined && !status.isFile() && !status.isDirectory();
}
