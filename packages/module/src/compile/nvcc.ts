// Finding nvcc, and running it off the event loop and without a shell.
import { execFile } from 'node:child_process';
import { accessSync, constants, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { WarpdockError } from '@warpdock/core';

const MAX_DIAGNOSTIC_LINES = 60;

export function findNvcc(): string {
  const { CUDACXX, PATH = '' } = process.env;
  const name = CUDACXX || 'nvcc';
  const candidates = name.includes('/')
    ? [name]
    : PATH.split(delimiter)
        .filter(Boolean)
        .map((folder) => join(folder, name));
  const found = candidates.find(isExecutable);
  if (found) return realpathSync(found);
  throw new WarpdockError(
    'ERR_UNSUPPORTED',
    `Compiling CUDA source needs nvcc, and ${CUDACXX ? `CUDACXX is ${CUDACXX}, which is no program` : 'it is not on the PATH'}. ` +
      'Install the CUDA toolkit and put its bin folder on the PATH, or set CUDACXX. Or run `warpdock compile` on a machine that has it: what that writes needs only a driver.',
  );
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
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

export function architectureFlags(architectures: readonly string[]): string[] {
  return architectures.flatMap((architecture) => {
    const [number, kind] = architecture.split('-');
    const codes = [...(kind === 'virtual' ? [] : ['sm']), ...(kind === 'real' ? [] : ['compute'])];
    return codes.map((code) => `-gencode=arch=compute_${number},code=${code}_${number}`);
  });
}
