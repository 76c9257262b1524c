// kernels-math has functions with the names that a jit function wants, so they get imported by mistake.
import { elementwise } from '@warpdock/jit';
import { erf, sqrt } from '@warpdock/kernels-math';
import { expect, test } from 'vitest';

test('a prebuilt kernel in `uses` is refused, with what to use instead', () => {
  expect(() => elementwise('(x) => erf(x)', { uses: { erf } })).toThrow(
    /erf is a kernel.*Import erf from '@warpdock\/jit'/,
  );
  expect(() => elementwise('(x) => sqrt(x)', { uses: { sqrt } })).toThrow(/sqrt is a kernel.*Use Math\.sqrt/);
});
