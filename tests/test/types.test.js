import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inRoot, outputOf } from './support.js';

const tsc = inRoot('node_modules/typescript/bin/tsc');

// Each @ts-expect-error in the folder fails the compilation unless its line really is an error.
test.skipIf(!existsSync(tsc))('types are inferred, and mistakes do not compile', () => {
  expect(outputOf(process.execPath, [tsc, '-p', inRoot('tests/test/types')])).toBe('');
});
