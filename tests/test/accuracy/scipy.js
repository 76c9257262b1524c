// SciPy draws seeded calls of the transforms, the filters and the solvers, and judges their errors. Each size is compiled
// anew, so there are few calls. WARPDOCK_SWEEP=CALLS makes more.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { readArray, writeArray } from '@warpdock/io';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inRoot, temporaryFolder } from '../support.js';

const SEED = process.env.WARPDOCK_SEED ?? '1';
const CALLS = { fft: 24, rfft: 24, irfft: 12, ifft: 6, spectrogram: 8, inverse: 12 };
const callsOf = (name) => Number(process.env.WARPDOCK_SWEEP?.split(',')[0] ?? CALLS[name] ?? 16);

const python = [process.env.WARPDOCK_PYTHON, 'python3', '/usr/bin/python3'].find(
  (program) => program && spawnSync(program, ['-c', 'import scipy']).status === 0,
);

/** Several files call this, so that their kernels compile side by side. */
export function testBesideScipy(kernels) {
  test.skipIf(!python).each(Object.entries(kernels))(
    '%s is as accurate as SciPy expects',
    async (name, kernel) => {
      // On the CPU, this also looks for races at every size.
      vi.stubEnv('WARPDOCK_CHECK', '1');
      const ctx = createContext();
      onTestFinished(() => ctx.dispose());
      const folder = temporaryFolder();
      const indices = Array.from({ length: callsOf(name) }, (_, index) => String(index));
      const ask = (action) =>
        JSON.parse(
          execFileSync(python, [
            '-B',
            inRoot('tests/test/accuracy/scipy_cases.py'),
            action,
            folder,
            name,
            SEED,
            ...indices,
          ]),
        );

      for (const [index, { inputs, options }] of ask('make').entries()) {
        const files = Array.from({ length: inputs }, (_, position) =>
          join(folder, `${index}-in-${position}.npy`),
        );
        const result = kernel(...(await Promise.all(files.map((file) => readArray(ctx, file)))), options);
        for (const [position, out] of (name === 'eigh'
          ? [result.values, result.vectors]
          : [result]
        ).entries())
          await writeArray(join(folder, `${index}-out-${position}.npy`), out);
      }
      expect(ask('judge')).toEqual([]);
    },
    600_000,
  );
}
