import { pipeline, Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip, gzip } from 'node:zlib';
import { asDamage, badFile, cutShort } from '../errors.js';
import { MAX_GZIP } from '../limits.js';
import type { Producer } from './sink.js';
import type { ByteSource } from './source.js';

const SIGNATURE = Buffer.of(0x1f, 0x8b, 0x08);

export const isGzip = (start: Buffer): boolean => start.subarray(0, SIGNATURE.length).equals(SIGNATURE);

export function gunzipped(source: ByteSource): ByteSource {
  return source.derive(inflate(source));
}

async function* inflate(source: ByteSource): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 256 * 1024 });
  // A failure of either stream comes out of the loop below.
  pipeline(Readable.from(source.chunks(), { highWaterMark: 1 }), gunzip, () => {});
  let total = 0;
  try {
    for await (const chunk of gunzip) {
      total += chunk.length;
      if (total > Math.max(MAX_GZIP.bytes, MAX_GZIP.ratio * gunzip.bytesWritten)) {
        const limit = `the limit of ${MAX_GZIP.bytes / 2 ** 20} MiB and ${MAX_GZIP.ratio} times its size`;
        throw badFile(source.name, `it expands past ${limit}. If it should, pipe it through \`gunzip\`.`);
      }
      yield chunk;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR')
      throw cutShort(source.name, 'its gzip data ends early');
    throw asDamage(source.name, 'gzip', error);
  }
}

/** Each chunk becomes a gzip member of its own, which readers join. An empty member stands for no chunks. */
export function gzipped(produce: Producer): Producer {
  return async (write) => {
    let isEmpty = true;
    await produce(async (chunk) => {
      isEmpty = false;
      await write(await promisify(gzip)(chunk));
    });
    if (isEmpty) await write(await promisify(gzip)(''));
  };
}
