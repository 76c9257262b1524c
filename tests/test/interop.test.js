// These need a card. What doesn't is tested in the ffi package, against the stand-in driver.
import { spawnSync } from 'node:child_process';
import { createContext } from '@warpdock/core';
import { describe, expect, test } from 'vitest';
import { inRoot, outputOf, outputOfModule, temporaryFolder } from './support.js';

const run = (name) => outputOf(process.execPath, [inRoot(`examples/dist/interop/${name}.js`)]);

describe.runIf(createContext().device.kind === 'cuda')('on a card', () => {
  test.each([
    ['round-trip', /round trip is exact/],
    ['default-stream', /100 times out of 100/],
    ['shared-context', /our buffers survived/],
    ['out-parameter', /never set was refused/],
    ['host-arrays', /cuda_sum works/],
  ])('the example %s', (name, message) => {
    expect(run(name)).toMatch(message);
  });

  const lacks = (library) =>
    spawnSync('python3', ['-c', `import ctypes, numpy; ctypes.CDLL("${library}")`]).status !== 0;

  test('the example cublas', ({ skip }) => {
    skip(lacks('libcublas.so.13'), 'it needs cuBLAS');
    expect(run('cublas')).toMatch(/The product and the norm are right/);
  });

  test('the example cufft agrees with NumPy', ({ skip }) => {
    skip(lacks('libcufft.so.12'), 'it needs cuFFT and NumPy');
    const cwd = temporaryFolder();
    const python = (code) => outputOf('python3', ['-c', `import numpy as np; ${code}`], { cwd });
    python('np.save("in.npy", np.random.default_rng(1).standard_normal((7, 1001), dtype="f"))');
    outputOf(process.execPath, [inRoot('examples/dist/interop/cufft.js'), 'in.npy', 'out.npy'], { cwd });
    const error = python(
      'ours, right = np.load("out.npy") @ [1, 1j], np.fft.rfft(np.load("in.npy").astype("d")); print(np.linalg.norm(ours - right) / np.linalg.norm(right))',
    );
    expect(Number(error)).toBeLessThan(1e-6);
  });

  test('the example python', ({ skip }) => {
    const probe = 'import importlib.util as u; assert u.find_spec("torch") and u.find_spec("cupy")';
    skip(spawnSync('python3', ['-c', probe]).status !== 0, 'it needs PyTorch and CuPy');
    expect(run('python')).toMatch(/PyTorch saw our zeros/);
  });

  test.each(['before', 'after'])('buffers survive another CUDA library that starts %s core', (when) => {
    const output = outputOfModule(`
      import { createContext } from '@warpdock/core';
      import { add } from '@warpdock/kernels-sum';
      import { openPlain } from 'warpdock-examples/plain';
      // On a CPU context, so that core has no part in what the library does with the card.
      const { cuda_sum } = openPlain(createContext({ device: 'cpu' }));
      const [one, sums] = [Float32Array.of(1), new Float32Array(2)];
      if (${when === 'before'}) cuda_sum(one, one, sums.subarray(0, 1));
      const ours = createContext().from(Float32Array.of(5));
      cuda_sum(one, one, sums.subarray(1));
      console.log(sums[1], await add(ours, ours).item());`);
    expect(output).toBe('2 10\n');
  });
});
