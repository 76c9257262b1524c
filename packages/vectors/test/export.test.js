import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Writable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectRefusal, LINE, listOf, open, points, seeded, temporaryPath } from './support.js';

/** As text, so that the order of the keys counts, and as bits, so that -0 isn't 0. */
const exactly = (records) =>
  records.map(({ id, vector, metadata }) => [
    id,
    Buffer.from(Float32Array.from(vector).buffer).toString('hex'),
    JSON.stringify(metadata),
  ]);

test('any records come back from an export as they were', async () => {
  const key = fc.oneof(
    fc.constantFrom('id', 'vector', 'metadata', 'a', 'a.b', '', '__proto__', '1'),
    fc.string(),
  );
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }),
    fc.constantFrom(
      2 ** 53,
      -1e20,
      1e21,
      '12345678901234567890',
      ':12345678901234567,',
      '\ud800',
      'NaN',
      [1, 2, 3],
      {},
    ),
  );
  const record = fc.record({
    id: fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('1', '+1', '1.0', 'é\n"')),
    vector: fc.array(fc.float({ noNaN: true, noDefaultInfinity: true }), { minLength: 3, maxLength: 3 }),
    metadata: fc.dictionary(key, fc.oneof(value, fc.dictionary(key, value, { maxKeys: 2 })), { maxKeys: 4 }),
  });
  const file = temporaryPath('all.jsonl');
  const [source, target] = [
    await open(':memory:', { dimension: 3 }),
    await open(':memory:', { dimension: 3 }),
  ];
  const property = fc.asyncProperty(fc.uniqueArray(record, { selector: ({ id }) => id }), async (records) => {
    await source.upsert(records);
    expect([await source.export(file), await target.import(file)]).toEqual([records.length, records.length]);
    expect(exactly(await listOf(target))).toEqual(exactly(records));
    for (const store of [source, target]) await store.delete(records.map(({ id }) => id));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each(['float32', 'float16', 'bfloat16'])(
  'vectors of %s keep their bits, in a zipped file',
  async (dtype) => {
    const random = seeded(1);
    const span = dtype === 'float16' ? 15 : 120;
    const elementOf = () => (random() - 0.5) * 2 ** (span - 2.3 * span * random());
    const source = await open(':memory:', { dimension: 100, dtype });
    await source.upsert(
      Array.from({ length: 1000 }, (_, at) => ({
        id: `${at}`,
        vector: [-0, 1e4, ...Array.from({ length: 98 }, elementOf)],
      })),
    );
    const [file, target] = [temporaryPath('all.jsonl.gz'), await open(':memory:', { dimension: 100, dtype })];
    await source.export(file);
    await target.import(file);
    expect(exactly(await listOf(target))).toEqual(exactly(await listOf(source)));
  },
);

test.each([false, true])(
  'an export has one moment while writes go on, with readOnly %s',
  async (readOnly) => {
    const path = temporaryPath();
    const writer = await open(path, LINE);
    const before = points(20_000, () => ({ round: 0 }));
    await writer.upsert(before);
    let [text, round] = ['', 0];
    const target = new Writable({
      write(chunk, _, done) {
        text += chunk;
        round++;
        writer.delete([`${20_000 - round}`]);
        writer
          .upsert([{ id: `${19_000 - round}`, vector: [0], metadata: { round } }])
          .then(() => done(), done);
      },
    });
    expect(await (readOnly ? await open(path, { readOnly }) : writer).export(target)).toBe(20_000);
    expect(round).toBeGreaterThan(2);
    expect(text === before.map((record) => `${JSON.stringify(record)}\n`).join('')).toBe(true);
  },
);

test('an export replaces a file, but never the store or a file of another format', async () => {
  const [path, file, link] = [temporaryPath(), temporaryPath('all.jsonl'), temporaryPath('link.jsonl')];
  const store = await open(path, LINE);
  await store.upsert([{ id: 'a', vector: [0.1] }]);
  writeFileSync(file, 'old');
  await store.export(file);
  expect([readFileSync(file, 'utf8'), readdirSync(dirname(file))]).toEqual([
    '{"id":"a","vector":[0.1],"metadata":{}}\n',
    ['all.jsonl'],
  ]);
  symlinkSync(path, link);
  await expectRefusal(store.export(link), 'ERR_FILE', "the store's own file");
  await expectRefusal(store.export(temporaryPath('all.csv')), 'ERR_ARGUMENT', '.jsonl');
  await expectRefusal(store.export(`${file}/none/all.jsonl`), 'ERR_FILE', 'Cannot write');
  await expectRefusal(store.export(), 'ERR_ARGUMENT', 'a path');
});
