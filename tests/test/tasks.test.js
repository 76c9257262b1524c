// `npm test` runs this folder as several tasks, which turbo caches apart. A mistake there would skip tests in silence.
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { inRoot, outputOf } from './support.js';

const read = (path) => readFileSync(inRoot(`tests/${path}`), 'utf8');
const { scripts } = JSON.parse(read('package.json'));
const { tasks } = JSON.parse(read('turbo.json'));

function filesOf(command) {
  const list = command.replace('vitest run', '"$0" ../node_modules/vitest/vitest.mjs list --filesOnly');
  return outputOf('sh', ['-c', list, process.execPath]).trim().split('\n');
}

let files;
beforeAll(() => {
  files = new Map(tasks.test.dependsOn.map((name) => [name, filesOf(scripts[name])]));
});

test('every file belongs to one task', () => {
  expect([...files.values()].flat().sort()).toEqual(filesOf('vitest run').sort());
});

test('a task that names its packages names all that its files import', () => {
  for (const [name, paths] of files) {
    const { cache = true, dependsOn } = tasks[name];
    if (!cache || dependsOn.includes('^build')) continue;
    const imported = paths.flatMap((path) => read(path).match(/(?<=')@warpdock\/[\w-]+/g) ?? []);
    // Every package depends on core.
    const needed = imported.filter((found) => found !== '@warpdock/core').map((found) => `${found}#build`);
    expect(dependsOn, name).toEqual(expect.arrayContaining(needed));
  }
});
