// A released program keeps working, so nothing may leave released/floor.json. Add to it at each release.
// types/released.ts does the same for the exported types and the error codes.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportsOf, flagsOf, headersOf, optionsOf } from './released/surface.js';

const floor = JSON.parse(readFileSync(new URL('released/floor.json', import.meta.url), 'utf8'));
const missingFrom = (present, released) => released.split(' ').filter((name) => !present.includes(name));

test.each(Object.entries(floor.exports))('%s keeps its exports', async (specifier, names) => {
  expect(missingFrom(await exportsOf(specifier), names)).toEqual([]);
});

test.each(Object.entries(floor.options))(
  'the kernels of %s keep their options',
  async (specifier, kernels) => {
    for (const [kernel, names] of Object.entries(kernels))
      expect(missingFrom(await optionsOf(specifier, kernel), names), kernel).toEqual([]);
  },
);

test.each(Object.entries(floor.flags))('`warpdock %s` keeps its flags', (command, flags) => {
  expect(missingFrom(flagsOf(command), flags)).toEqual([]);
});

test.each(Object.entries(floor.headers))('%s keeps its headers', (folder, names) => {
  expect(missingFrom(headersOf(folder), names)).toEqual([]);
});
