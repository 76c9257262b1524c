// From what a caller gives as a source to its contents.
import { fileURLToPath } from 'node:url';
import type { Context } from '@warpdock/core';
import { ByteSource } from './bytes/source.js';
import type { Contents, Request } from './contents.js';
import { Dataset } from './dataset/dataset.js';
import { findFiles } from './dataset/find.js';
import { asFileError } from './errors.js';
import { identify, openFormat } from './formats.js';
import { badOption, type ReadOptions, type Source } from './options.js';

export function checkContext(subject: string, context: Context): void {
  if (typeof context?.empty !== 'function') throw badOption(subject, 'a Context first', context);
}

const pathOf = <T>(source: T | URL): T | string => (source instanceof URL ? fileURLToPath(source) : source);

export class Input {
  readonly request: Request;
  readonly #source: string | readonly string[] | AsyncIterable<Uint8Array | string>;
  #opened: { close(): Promise<void> } | undefined;

  constructor(subject: string, source: Source, purpose: Request['purpose'], options: ReadOptions) {
    const given = Array.isArray(source) ? source.map(pathOf) : pathOf(source);
    const isList =
      Array.isArray(given) && given.length > 0 && given.every((path) => typeof path === 'string');
    if (typeof given !== 'string' && !isList && !Object(given)[Symbol.asyncIterator])
      throw badOption(subject, 'a path, a list of paths or a stream', given);
    this.#source = given as string;
    const name = isList
      ? `${given[0]}${given.length > 1 ? ` and ${given.length - 1} more` : ''}`
      : typeof given === 'string'
        ? given
        : (options.name ?? 'the stream');
    this.request = { name, purpose, options };
  }

  get isStream(): boolean {
    return Symbol.asyncIterator in Object(this.#source);
  }

  /** Opens the source for the length of `use`. */
  async read<T>(use: (contents: Contents) => Promise<T>): Promise<T> {
    try {
      return await use(await this.open());
    } catch (error) {
      throw this.asError(error);
    } finally {
      await this.close();
    }
  }

  async open(): Promise<Contents> {
    const { request } = this;
    const { onProgress } = request.options;
    const source = this.#source;
    const files = this.isStream
      ? undefined
      : await findFiles(source as string | readonly string[], request.options.format);
    if (files) {
      const dataset = new Dataset(files, request);
      this.#opened = dataset;
      return dataset.open();
    }
    const bytes =
      typeof source === 'string'
        ? await ByteSource.ofFile(source, onProgress)
        : ByteSource.ofStream(request.name, source as AsyncIterable<Uint8Array>, onProgress);
    this.#opened = bytes;
    return openFormat(await identify(bytes, request), request);
  }

  asError(error: unknown): unknown {
    return asFileError('read', this.request.name, error);
  }

  async close(): Promise<void> {
    await this.#opened?.close();
  }
}
