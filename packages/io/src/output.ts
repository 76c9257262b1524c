// Where the writers write to.
import { fileURLToPath } from 'node:url';
import { WarpdockError } from '@warpdock/core';
import { gzipped } from './bytes/gzip.js';
import { type Producer, writeToFile, writeToStream } from './bytes/sink.js';
import { asFileError } from './errors.js';
import { type Format, formatOfName, isGzipName } from './format.js';
import { badOption } from './options.js';

/** A path, or a stream. */
export type Target = string | URL | NodeJS.WritableStream;

export class Output {
  readonly format: Format;
  readonly #target: string | NodeJS.WritableStream;

  /** `formats` are those that can be written. The first is the default for a stream. */
  constructor(subject: string, target: Target, given: Format | undefined, formats: readonly Format[]) {
    const path = target instanceof URL ? fileURLToPath(target) : target;
    if (typeof path !== 'string' && typeof path?.write !== 'function')
      throw badOption(subject, 'a path or a writable stream first', path);
    if (given && !formats.includes(given))
      throw badOption(`${subject} format`, `one of ${formats.join(', ')}`, given);
    const format = given ?? (typeof path === 'string' ? formatOfName(path) : formats[0]);
    if (!format || !formats.includes(format)) {
      const extensions = formats.map((name) => (name === 'raw' ? '.bin' : `.${name}`)).join(', ');
      throw new WarpdockError(
        'ERR_FILE',
        `${path}: its extension names no format that ${subject} writes. Use one of ${extensions}.`,
      );
    }
    this.format = format;
    this.#target = path;
  }

  /** Undefined for a stream. */
  get path(): string | undefined {
    return typeof this.#target === 'string' ? this.#target : undefined;
  }

  async write(produce: Producer): Promise<void> {
    const target = this.#target;
    try {
      if (typeof target !== 'string') await writeToStream(target, produce);
      else
        await writeToFile(
          target,
          isGzipName(target) && this.format === formatOfName(target) ? gzipped(produce) : produce,
        );
    } catch (error) {
      throw asFileError('write', typeof target === 'string' ? target : 'to the stream', error);
    }
  }
}
