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
export function quote(text: string, most = 40): string {
  const quoted = JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);
  return quoted.replace(/[\u007f-\u009f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

export function cutShort(name: string, evidence: string): WarpdockError {
  return badFile(name, `it is incomplete: ${evidence}. It was cut short, or is still being written.`);
}

/** What a decoding library threw, as a fault in the file. Our own errors and the system's pass unchanged. */
export function asDamage(name: string, format: string, error: unknown): unknown {
  const { name: kind, message, syscall } = error as NodeJS.ErrnoException;
  if (kind === 'WarpdockError' || syscall) return error;
  const problem = `it is damaged, or uses a part of ${format} that can't be read: ${quote(String(message), 160)}.`;
  return new WarpdockError('ERR_FILE', `${name}: ${problem}`, { cause: error });
}

export function listNames(names: readonly string[]): string {
  return `${names
    .slice(0, 8)
    .map((name) => quote(name))
    .join(', ')}${names.length > 8 ? ', …' : ''}`;
}
