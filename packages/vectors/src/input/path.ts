import { fileURLToPath } from 'node:url';
import { describeValue, mismatch } from '@warpdock/core/extend';

export function checkPath(subject: string, path: unknown): string {
  if (path instanceof URL && path.protocol === 'file:') return fileURLToPath(path);
  if (typeof path === 'string' && path !== '' && !path.includes('\0')) return path;
  throw mismatch('ERR_ARGUMENT', subject, 'a path or a file: URL', describeValue(path));
}
