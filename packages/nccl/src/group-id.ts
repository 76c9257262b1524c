import { checkResult, ID_BYTES, loadNccl } from './library.js';

export const isGroupId = (text: unknown): text is string =>
  typeof text === 'string' && text.length === 2 * ID_BYTES && /^[0-9a-f]*$/i.test(text);

/** NCCL's unique id, in hexadecimal. It serves one group, and this process must run until that group has formed. */
export function createGroupId(): string {
  const bytes = Buffer.alloc(ID_BYTES);
  checkResult(loadNccl().getUniqueId(bytes));
  return bytes.toString('hex');
}
