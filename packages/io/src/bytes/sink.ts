import { randomBytes } from 'node:crypto';
import { constants, rmSync, type Stats } from 'node:fs';
import { access, type FileHandle, open, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { openFifoToWrite } from './fifo.js';

/** Resolves once the chunk's memory may be reused. */
export type Write = (chunk: Uint8Array | string) => Promise<void>;

export type Producer = (write: Write) => Promise<void>;

/** Enough to make a write worth its while, and little enough to copy without holding up the event loop. */
const JOINED_BYTES = 2 ** 21;

/** Joins pieces that are small, and cuts those that are large. */
export async function writeAll(write: Write, pieces: readonly Uint8Array[]): Promise<void> {
  const total = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const joined = Buffer.allocUnsafe(Math.min(total, JOINED_BYTES));
  let filled = 0;
  for (const piece of pieces) {
    for (let done = 0; done < piece.length; ) {
      const part = piece.subarray(done, done + joined.length - filled);
      done += part.length;
      if (part.length === joined.length) await write(part);
      else {
        joined.set(part, filled);
        filled = (filled + part.length) % joined.length;
        if (filled === 0) await write(joined);
      }
    }
  }
  if (filled > 0) await write(joined.subarray(0, filled));
}

const unfinished = new Set<string>();

function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { force: true });
}

/** Writes beside the file and renames, so that it is only ever the old one or the whole new one. */
export async function writeToFile(path: string, produce: Producer): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A pipe or a device can't be replaced.
  if (existing?.isFIFO()) {
    const pipe = await openFifoToWrite(path);
    return writeToStream(pipe, produce).finally(() => pipe.destroy());
  }
  if (existing && !existing.isFile()) return writeThrough(path, 'w', undefined, produce);
  if (existing) await access(path, constants.W_OK);

  const target = await followLinks(path);
  const temporary = join(dirname(target), `.warpdock-${randomBytes(6).toString('hex')}.part`);
  if (unfinished.add(temporary).size === 1) process.on('exit', removeUnfinished);
  try {
    await writeThrough(temporary, 'wx', existing, produce);
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  } finally {
    unfinished.delete(temporary);
    if (unfinished.size === 0) process.off('exit', removeUnfinished);
  }
}

async function followLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    const link = await readlink(path).catch(() => undefined);
    return link === undefined ? path : followLinks(resolve(dirname(path), link));
  }
}

async function writeThrough(
  path: string,
  flags: string,
  old: Stats | undefined,
  produce: Producer,
): Promise<void> {
  const handle = await open(path, flags, old?.mode);
  try {
    if (old) await inherit(handle, old);
    await produce(async (chunk) => {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      for (let done = 0; done < bytes.length; ) done += (await handle.write(bytes, done)).bytesWritten;
    });
    // The new contents must be on the disk before they take the place of the old.
    if (old) await handle.datasync();
  } finally {
    await handle.close();
  }
}

/** Only root may give a file away, so anyone else keeps the group if they can. A new owner clears some of the mode's bits. */
async function inherit(handle: FileHandle, { uid, gid, mode }: Stats): Promise<void> {
  await handle
    .chown(uid, gid)
    .catch(() => handle.chown(-1, gid))
    .catch(() => {});
  await handle.chmod(mode);
}

/** Leaves the stream open. */
export async function writeToStream(stream: NodeJS.WritableStream, produce: Producer): Promise<void> {
  // A failure arrives through the callback, and again as an event that must not go unheard.
  const ignore = (): void => {};
  stream.once('error', ignore);
  await produce(
    (chunk) =>
      new Promise((done, fail) => {
        // A stream may keep what it is given, and our chunks are reused.
        stream.write(Buffer.from(chunk), (error) => (error ? fail(error) : done()));
      }),
  );
  stream.off('error', ignore);
}
