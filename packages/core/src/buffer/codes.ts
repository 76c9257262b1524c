// Keeps codes that stand for different things from being compared or merged. The mark is on the memory, so views share it.
import { mismatch } from '../errors/wording.js';
import type { CodeSet } from '../memory/code-set.js';
import type { Region } from './region.js';

/** `known` is the set of the arguments before the one that `subject` names. */
export function joinCodes(
  subject: string,
  known: CodeSet | undefined,
  own: CodeSet | undefined,
): CodeSet | undefined {
  if (!known || !own || known === own) return known ?? own;
  const joined = known.joinedWith(own);
  if (joined) return joined;
  throw mismatch(
    'ERR_ARGUMENT',
    subject,
    `codes of ${known.description}`,
    `codes of ${own.description}`,
    own.remedy,
  );
}

/** Call it after a write, which drops the mark. The rest of the memory may hold anything, so a part of it isn't marked. */
export function markIfWhole(written: Region, codes: CodeSet | undefined): void {
  if (written.byteLength === written.block.usedBytes) written.block.codes = codes;
}
