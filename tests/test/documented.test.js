// A name that the docs show keeps working. documented/names.json lists such names, and types/documented.ts has the types.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportsOf, flagsOf, headersOf, optionsOf } from './documented/surface.js';

const documented = JSON.parse(readFileSync(new URL('documented/names.json', import.meta.url), 'utf8'));
const missingFrom = (present, names) => names.split(' ').filter((name) => !present.includes(name));

test.each(Object.entries(documented.exports))('%s keeps its exports', async (specifier, names) => {
  expect(missingFrom(await exportsOf(specifier), names)).toEqual([]);
});

test.each(Object.entries(documented.options))(
  'the kernels of %s keep their options',
  async (specifier, kernels) => {
    for (const [kernel, names] of Object.entries(kernels))
      expect(missingFrom(await optionsOf(specifier, kernel), names), kernel).toEqual([]);
  },
);

test.each(Object.entries(documented.flags))('`warpdock %s` keeps its flags', (command, flags) => {
  expect(missingFrom(flagsOf(command), flags)).toEqual([]);
});

test.each(Object.entries(documented.headers))('%s keeps its headers', (folder, names) => {
  expect(missingFrom(headersOf(folder), names)).toEqual([]);
});
