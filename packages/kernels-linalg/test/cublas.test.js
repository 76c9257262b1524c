// The choice is made once in a process, so each of these runs in one of its own.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { inspectLibraries, loadKernelPackage } from '@warpdock/core/extend';
import { describe, expect, test } from 'vitest';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const hasCudaLibrary = inspectLibraries(await loadKernelPackage(cwd)).some(
  ({ backend }) => backend === 'cuda',
);
const hasCard = createContext().device.kind === 'cuda';

function outputOf(source, env) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', source], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
  expect(status, stderr).toBe(0);
  return stdout.trim();
}

const noteWith = (WARPDOCK_CUBLAS) =>
  outputOf(
    `import { inspectLibraries, loadKernelPackage } from '@warpdock/core/extend';
    console.log(inspectLibraries(await loadKernelPackage('.')).map(({ note }) => note ?? '').join(''));`,
    { WARPDOCK_CUBLAS },
  );

/** Its first call is in a graph, where no cuBLAS handle can be made. It prints the distinct elements. */
const PRODUCT = `
  import { createContext } from '@warpdock/core';
  import { matmul } from '@warpdock/kernels-linalg';
  const ctx = createContext();
  const [a, b] = [() => 1 + 2 ** -23, (_, at) => Number(at % 513 === 0)].map((valueAt) =>
    ctx.from(new Float32Array(512 * 512).map(valueAt), { shape: [512, 512] }));
  try {
    const graph = ctx.capture(() => matmul(a, b));
    graph.launch();
    console.log(...new Set(graph.result.readSync()));
  } catch ({ code, message }) {
    console.log(code, message);
  }`;

describe.skipIf(!hasCudaLibrary)('the note for doctor', () => {
  test.each([
    ['off', /own kernels, because WARPDOCK_CUBLAS is off/],
    ['', /uses cuBLAS \d+\.\d+|own kernels, because neither libcublas.*LD_LIBRARY_PATH/],
    ['on', /uses cuBLAS \d+\.\d+|is on, but neither libcublas/],
    ['maybe', /expected auto, on or off, got "maybe"/],
  ])('with WARPDOCK_CUBLAS=%s', (value, note) => {
    expect(noteWith(value)).toMatch(note);
  });
});

describe.skipIf(!hasCard)('on a card', () => {
  test.each(['auto', 'off'])(
    'float32 is not rounded with WARPDOCK_CUBLAS=%s, even if the environment asks for TF32',
    (value) => {
      expect(outputOf(PRODUCT, { WARPDOCK_CUBLAS: value, NVIDIA_TF32_OVERRIDE: '1' })).toBe(
        String(1 + 2 ** -23),
      );
    },
  );

  test('a value that means nothing is refused at the call', () => {
    expect(outputOf(PRODUCT, { WARPDOCK_CUBLAS: 'maybe' })).toMatch(/^ERR_KERNEL .*expected auto, on or off/);
  });

  // The rest of the suite uses cuBLAS where it is installed.
  test('our own kernels pass the same tests', () => {
    const vitest = fileURLToPath(new URL('../../../node_modules/vitest/vitest.mjs', import.meta.url));
    const { status, stdout } = spawnSync(
      process.execPath,
      [vitest, 'run', 'matmul.test', 'conformance.test'],
      {
        cwd,
        encoding: 'utf8',
        env: { ...process.env, WARPDOCK_CUBLAS: 'off' },
      },
    );
    expect([status, stdout]).toEqual([0, expect.stringMatching(/2 passed/)]);
  }, 600_000);
});
