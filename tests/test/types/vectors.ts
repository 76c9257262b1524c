import type { EmbeddingsInterface } from '@langchain/core/embeddings';
import type { VectorStore } from '@langchain/core/vectorstores';
import type { Context, DeviceBuffer } from '@warpdock/core';
import { type Match, openStore, type StoredRecord } from '@warpdock/vectors';
import { WarpdockVectorStore } from '@warpdock/vectors/langchain';
import { is } from './is.js';

interface Page {
  lang: string;
}
declare const ctx: Context, f16: DeviceBuffer<'float16'>, page: Page, embeddings: EmbeddingsInterface;

const store = await openStore(ctx, ':memory:', { dimension: 2, quantize: 'int8' });
await store.upsert([{ id: 'a', vector: new Float32Array(2), metadata: page }]);
await store.upsert({ ids: ['a'], vectors: f16 });
is<StoredRecord | undefined>()(await store.get('a'));
is<Match[]>()(await store.search([1, 2], { filter: { year: { $in: [1, null] }, $or: [{ a: true }] } }));
is<Match[][]>()(await store.search([[1, 2], new Float64Array(2)]));
is<Match[] | Match[][]>()(await store.search(f16));
is<Match[][]>()(await store.search<Match[][]>(f16));
export const vectorStore: VectorStore = new WarpdockVectorStore(embeddings, { store });
// @ts-expect-error: an id is a string
await store.delete([1]);
// @ts-expect-error: undefined is not a condition
await store.search([1, 2], { filter: { user: undefined } });
