// The file through which rank 0 gives the others the group's id. Whoever can read it can join the group, and whoever can
// write it can draw ranks into another, so it must be the user's alone.
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { WarpdockError } from '@warpdock/core';
import { isGroupId } from '../group-id.js';

export interface Invitation {
  readonly id: string;
  readonly size: number;
}

const MAX_BYTES = 1024;

const refusal = (path: string, reason: string): WarpdockError =>
  new WarpdockError('ERR_FILE', `the id file ${path} ${reason}. Remove it, or choose another path.`);

function failure(path: string, verb: string, cause: unknown): WarpdockError {
  if (cause instanceof WarpdockError) return cause;
  return new WarpdockError(
    'ERR_FILE',
    `the id file ${path} could not be ${verb}: ${(cause as Error).message}.`,
  );
}

function parse(path: string, file: number): Invitation {
  const status = fstatSync(file);
  const [, id, size] =
    (status.isFile() && status.size <= MAX_BYTES && /^(\w+) (\d+)\s*$/.exec(readFileSync(file, 'utf8'))) ||
    [];
  if (!isGroupId(id)) throw refusal(path, 'holds something other than a group id');
  if (status.uid !== process.getuid?.()) throw refusal(path, 'belongs to another user');
  if (status.mode & 0o077) throw refusal(path, 'is open to other users, and needs the mode 600');
  return { id, size: Number(size) };
}

/** Gives undefined if there is no such file. */
export function readIdFile(path: string): Invitation | undefined {
  let file: number | undefined;
  try {
    // Opening a named pipe would otherwise wait for a writer.
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    return parse(path, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw failure(path, 'read', error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** It replaces an earlier id file, but nothing else. Readers never see half of it. */
export function writeIdFile(path: string, { id, size }: Invitation): void {
  readIdFile(path);
  const unfinished = `${path}.${randomUUID()}`;
  try {
    writeFileSync(unfinished, `${id} ${size}\n`, { mode: 0o600, flag: 'wx' });
    renameSync(unfinished, path);
  } catch (error) {
    rmSync(unfinished, { force: true });
    throw failure(path, 'written', error);
  }
}

/** It leaves a file that another job has written since. */
export function removeIdFile(path: string, id: string): void {
  if (readIdFile(path)?.id === id) rmSync(path, { force: true });
}
