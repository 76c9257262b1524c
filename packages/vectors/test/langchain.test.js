import { Document } from '@langchain/core/documents';
import { Embeddings } from '@langchain/core/embeddings';
import { VectorStore } from '@langchain/core/vectorstores';
import { expect, test } from 'vitest';
import { WarpdockVectorStore } from '../dist/langchain.js';
import { expectRefusal, open, temporaryPath } from './support.js';

/** Counts the letters a, b and c. */
class Letters extends Embeddings {
  async embedQuery(text) {
    return [...'abc'].map((letter) => text.split(letter).length - 1);
  }
  embedDocuments(texts) {
    return Promise.all(texts.map((text) => this.embedQuery(text)));
  }
}

const embeddings = new Letters({});
const textsOf = (documents) => documents.map(({ pageContent }) => pageContent);

test('documents are added, found, filtered and deleted, and outlast the store', async () => {
  const path = temporaryPath();
  const first = await open(path, { dimension: 3, metric: 'dot' });
  const writer = await WarpdockVectorStore.fromTexts(['aa', 'b'], [{ n: 1 }, { n: 2 }], embeddings, {
    store: first,
  });
  expect(writer).toBeInstanceOf(VectorStore);
  const documents = [
    new Document({ id: 'own', pageContent: 'aaa', metadata: { n: 3 } }),
    new Document({ pageContent: 'a' }),
  ];
  const [own, random] = await writer.addDocuments(documents);
  expect(await writer.addDocuments([new Document({ pageContent: 'aaaa' })], { ids: ['given'] })).toEqual([
    'given',
  ]);
  await writer.delete({ ids: [random, 'given'] });
  await first.close();

  const reader = new WarpdockVectorStore(embeddings, { store: await open(path) });
  expect([own, await reader.similaritySearchWithScore('a', 1)]).toEqual(['own', [[documents[0], 3]]]);
  expect(textsOf(await reader.similaritySearch('a'))).toEqual(['aaa', 'aa', 'b']);
  expect(textsOf(await reader.asRetriever({ k: 1, filter: { n: { $lt: 3 } } }).invoke('a'))).toEqual(['aa']);
});

test('maximal marginal relevance passes over a near duplicate', async () => {
  const store = await open(':memory:', { dimension: 3 });
  const vectorStore = await WarpdockVectorStore.fromTexts(['aab', 'aaab', 'bbbba', 'c'], {}, embeddings, {
    store,
  });
  expect(textsOf(await vectorStore.similaritySearch('ab', 2))).toEqual(['aab', 'aaab']);
  const retriever = vectorStore.asRetriever({ k: 2, searchType: 'mmr', searchKwargs: { fetchK: 3 } });
  expect(textsOf(await retriever.invoke('ab'))).toEqual(['aab', 'bbbba']);
});

test('the text may be under another key, and never overwrites metadata', async () => {
  const store = await open(':memory:', { dimension: 3 });
  await store.upsert([{ id: 'x', vector: [1, 0, 0], metadata: { body: 'a', n: 1 } }]);
  const vectorStore = new WarpdockVectorStore(embeddings, { store, textKey: 'body' });
  expect(await vectorStore.similaritySearch('a')).toEqual([
    new Document({ id: 'x', pageContent: 'a', metadata: { n: 1 } }),
  ]);
  await expectRefusal(
    vectorStore.addDocuments([{ pageContent: 'b', metadata: { body: 'c' } }]),
    'ERR_ARGUMENT',
    'textKey',
  );
});

test('documents are deleted by a filter, which may be neither empty nor beside ids', async () => {
  const store = await open(':memory:', { dimension: 3 });
  const sources = [{ source: 'x' }, { source: 'y' }, { source: 'x' }];
  const vectorStore = await WarpdockVectorStore.fromTexts(['a', 'b', 'c'], sources, embeddings, { store });
  await expectRefusal(vectorStore.delete({ filter: {} }), 'ERR_ARGUMENT', 'at least one condition');
  await expectRefusal(vectorStore.delete({ filter: { source: 'y' }, ids: [] }), 'ERR_ARGUMENT', 'both');
  await expectRefusal(vectorStore.delete({}), 'ERR_ARGUMENT', 'neither');
  await vectorStore.delete({ filter: { source: 'x' } });
  expect(textsOf(await vectorStore.similaritySearch('a'))).toEqual(['b']);
});

test("a loader's own classes in the metadata are stored as JSON has them", async () => {
  class Info {
    title = 'Cats';
    link = new URL('file:///cats.pdf');
  }
  const vectorStore = new WarpdockVectorStore(embeddings, {
    store: await open(':memory:', { dimension: 3 }),
  });
  await vectorStore.addDocuments([
    { pageContent: 'a', metadata: { pdf: { info: new Info(), pages: [new Info()] } } },
  ]);
  const info = { title: 'Cats', link: 'file:///cats.pdf' };
  const [found] = await vectorStore.similaritySearch('a', 1, { 'pdf.info.title': 'Cats' });
  expect(found.metadata).toEqual({ pdf: { info, pages: [info] } });
  await expectRefusal(
    vectorStore.addDocuments([{ pageContent: 'a', metadata: { n: 1n } }]),
    'ERR_ARGUMENT',
    'document 0',
  );
});
