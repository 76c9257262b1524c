// Every relative link in the Markdown files must lead to a file, and to a heading if it names one.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { FENCE, PAGES } from './markdown.js';
import { inRoot } from './support.js';

const proseOf = (file) => readFileSync(file, 'utf8').replace(FENCE, '');

/** The anchors that GitHub makes of a page's headings. */
function anchorsOf(file) {
  return [...proseOf(file).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function isBroken(link, from) {
  const [path, anchor] = link.split('#');
  const file = path ? resolve(dirname(from), path) : from;
  if (!existsSync(file)) return true;
  return anchor !== undefined && file.endsWith('.md') && !anchorsOf(file).includes(anchor);
}

test.each(PAGES)('the links of %s resolve', (page) => {
  const file = inRoot(page);
  const withoutCode = proseOf(file).replace(/`[^`\n]*`/g, '');
  const links = [...withoutCode.matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => isBroken(link, file))).toEqual([]);
});
