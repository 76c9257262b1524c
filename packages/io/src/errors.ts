import { getSystemErrorMap } from 'node:util';
import { WarpdockError } from '@warpdock/core';

/** A fault in a file's contents. */
export function badFile(name: string, problem: string): WarpdockError {
  return new WarpdockError('ERR_FILE', `${name}: ${problem}`);
}

/** Gives a system error our code and plain words. The original stays as its cause. */
export function asFileError(verb: 'read' | 'write', name: string, error: unknown): unknown {
  const { errno, code, message, name: kind } = error as NodeJS.ErrnoException;
  if (kind === 'WarpdockError' || typeof code !== 'string') return error;
  const reason = (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || message;
  return new WarpdockError('ERR_FILE', `Cannot ${verb} ${name}: ${reason}.`, { cause: error });
}

/** A file's text for a message: short, and with control characters escaped. */
export function quote(text: string): string {
  const quoted = JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
  return quoted.replace(/[\u007f-\u009f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}
