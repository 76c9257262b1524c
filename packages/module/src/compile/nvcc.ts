// Runs nvcc off the event loop and without a shell.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { WarpdockError } from '@warpdock/core';
import { findNvcc } from '@warpdock/core/toolchain';

const MAX_DIAGNOSTIC_LINES = 60;
const SETTINGS = [
  'NVCC_PREPEND_FLAGS',
  'NVCC_APPEND_FLAGS',
  'NVCC_CCBIN',
  'CUDAHOSTCXX',
  'CPATH',
  'CPLUS_INCLUDE_PATH',
];

/** The values of the variables that change what nvcc makes. */
export const nvccSettings = (): string[] => SETTINGS.map((name) => process.env[name] ?? '');

export function requireNvcc(): string {
  const { CUDACXX } = process.env;
  const found = findNvcc();
  if (found) return found;
  throw new WarpdockError(
    'ERR_UNSUPPORTED',
    `Compiling CUDA source needs nvcc, and ${CUDACXX ? `CUDACXX is ${CUDACXX}, which is no program` : 'it is not on the PATH'}. ` +
      'Install the CUDA toolkit and put its bin folder on the PATH, or set CUDACXX. Or run `warpdock compile` on a machine that has it: what that writes needs only a driver.',
  );
}

/** `restore` puts the user's own paths back in the place of those that nvcc was given. */
export async function runNvcc(
  nvcc: string,
  args: readonly string[],
  restore: (text: string) => string,
): Promise<void> {
  const host = process.env.CUDAHOSTCXX ? ['-ccbin', process.env.CUDAHOSTCXX] : [];
  try {
    await promisify(execFile)(nvcc, [...host, ...args], { maxBuffer: 2 ** 26 });
  } catch (cause) {
    const { stderr, stdout, message } = cause as Error & { stderr?: string; stdout?: string };
    const lines = restore(`${stderr ?? ''}${stdout ?? ''}` || message)
      .trim()
      .split('\n');
    const shown = [
      ...lines.slice(0, MAX_DIAGNOSTIC_LINES),
      ...(lines.length > MAX_DIAGNOSTIC_LINES ? ['…'] : []),
    ];
    throw new WarpdockError('ERR_COMPILE', `nvcc could not compile it:\n${shown.join('\n')}`);
  }
}
