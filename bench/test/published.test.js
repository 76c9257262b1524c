import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { publishedFiles } from '../dist/pages.js';

// The formatter pads tables.
const unpadded = (text) => text.replace(/ +/g, '').replace(/-{2,}/g, '--');

test.each(publishedFiles())('%s shows the recorded results', (file, text) => {
  expect(unpadded(readFileSync(file, 'utf8'))).toBe(unpadded(text));
});
