// What went wrong with a file, in words that say what to do. The caller puts the path before them.

/** A failure whose message is ready to show to the user. */
export class Refusal extends Error {}

export function damaged(detail: string): Refusal {
  return new Refusal(
    `it is damaged (${detail}). Restore it from a copy, or import the data into a new store.`,
  );
}

export const NO_STORE = 'there is no store there. To make one, open it for writing and give its dimension.';
export const NO_FOLDER = 'its folder does not exist. Make that first.';
export const NOT_A_STORE = 'it is not a Warpdock vector store. Give the path of one, or of a new file.';

export function describeFailure(error: unknown): string {
  const { code = '', message } = error as { code?: string; message: string };
  if (error instanceof Refusal) return message;
  if (code === 'SQLITE_NOTADB') return NOT_A_STORE;
  if (code.startsWith('SQLITE_CORRUPT')) return damaged(message).message;
  if (/^SQLITE_(FULL|IOERR)/.test(code))
    return `the disk is full or failing (${message}). Earlier writes are safe. Make room, and try again.`;
  if (code.startsWith('SQLITE_BUSY'))
    return `another program has locked it (${message}). Close it there, and try again.`;
  if (code === 'SQLITE_READONLY_ROLLBACK')
    return 'it was cut off in a write, which only a writer can undo. Open it once without readOnly.';
  if (/^SQLITE_(READONLY|CANTOPEN)/.test(code))
    return `it can't be written (${message}). A store needs to write its file's folder, and a writer also the file.`;
  return `${message}.`;
}
