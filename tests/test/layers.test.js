// Holds core's folders to the order that docs/architecture.md states. The linter refuses circles of files.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inRoot } from './support.js';

const [line] = /^errors ← .*$/m.exec(readFileSync(inRoot('docs/architecture.md'), 'utf8'));
const order = line.split(' ← ');
const source = inRoot('packages/core/src');

test("the docs name each of core's folders once", () => {
  const folders = readdirSync(source).filter((name) => !name.endsWith('.ts'));
  expect(order.toSorted()).toEqual(folders.toSorted());
});

test.each(order)('%s imports only from the folders before it', (folder) => {
  const earlier = order.slice(0, order.indexOf(folder));
  const upwards = readdirSync(`${source}/${folder}`).flatMap((file) =>
    [
      ...readFileSync(`${source}/${folder}/${file}`, 'utf8').matchAll(
        /(?:from |import\(?\s*)'\.\.\/([^/']+)/g,
      ),
    ]
      .filter(([, target]) => !earlier.includes(target))
      .map(([, target]) => `${file} imports ${target}`),
  );
  expect(upwards).toEqual([]);
});
