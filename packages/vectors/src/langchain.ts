// A store as a VectorStore of LangChain.js.
import { randomUUID } from 'node:crypto';
import { Document, type DocumentInterface } from '@langchain/core/documents';
import type { EmbeddingsInterface } from '@langchain/core/embeddings';
import { maximalMarginalRelevance } from '@langchain/core/utils/math';
import { type MaxMarginalRelevanceSearchOptions, VectorStore } from '@langchain/core/vectorstores';
import { checkOptions, describeValue, mismatch } from '@warpdock/core/extend';
import type { Filter, Match, Metadata, Store } from './api.js';
import { isPlainObject } from './input/json.js';

export interface WarpdockVectorStoreOptions {
  /** From `openStore`. It stays yours to close. */
  readonly store: Store;
  /** The key of the metadata that holds a document's text; 'pageContent' by default. */
  readonly textKey?: string | undefined;
}

interface AddOptions {
  /** By default each document's own id, or else a random one. */
  readonly ids?: readonly string[] | undefined;
}

/** Loaders put instances of their own classes into metadata, and LangChain's other stores keep what JSON makes of them. */
function asJson(metadata: object, index: number): Metadata {
  let copy: unknown;
  try {
    copy = JSON.parse(JSON.stringify(metadata));
  } catch (error) {
    const got = `one that it can't (${(error as Error).message.split('\n')[0]})`;
    const remedy = 'Convert or remove that value.';
    throw mismatch('ERR_ARGUMENT', `document ${index} metadata`, 'an object that JSON can hold', got, remedy);
  }
  if (isPlainObject(copy)) return copy;
  throw mismatch('ERR_ARGUMENT', `document ${index} metadata`, 'an object', describeValue(metadata));
}

export class WarpdockVectorStore extends VectorStore {
  declare FilterType: Filter;
  readonly store: Store;
  readonly textKey: string;

  constructor(embeddings: EmbeddingsInterface, options: WarpdockVectorStoreOptions) {
    super(embeddings, {});
    checkOptions('WarpdockVectorStore', options, ['store', 'textKey']);
    if (typeof options?.store?.upsert !== 'function')
      throw mismatch(
        'ERR_ARGUMENT',
        'WarpdockVectorStore store',
        'an open store',
        describeValue(options?.store),
      );
    this.store = options.store;
    this.textKey = options.textKey ?? 'pageContent';
  }

  static override async fromDocuments(
    documents: DocumentInterface[],
    embeddings: EmbeddingsInterface,
    options: WarpdockVectorStoreOptions,
  ): Promise<WarpdockVectorStore> {
    const vectorStore = new WarpdockVectorStore(embeddings, options);
    await vectorStore.addDocuments(documents);
    return vectorStore;
  }

  static override fromTexts(
    texts: string[],
    metadata: object[] | object,
    embeddings: EmbeddingsInterface,
    options: WarpdockVectorStoreOptions,
  ): Promise<WarpdockVectorStore> {
    const documents = texts.map(
      (pageContent, index) =>
        new Document({ pageContent, metadata: Array.isArray(metadata) ? metadata[index] : metadata }),
    );
    return WarpdockVectorStore.fromDocuments(documents, embeddings, options);
  }

  _vectorstoreType(): string {
    return 'warpdock';
  }

  async addDocuments(documents: DocumentInterface[], options?: AddOptions): Promise<string[]> {
    const texts = documents.map(({ pageContent }) => pageContent);
    return this.addVectors(
      texts.length > 0 ? await this.embeddings.embedDocuments(texts) : [],
      documents,
      options,
    );
  }

  async addVectors(
    vectors: number[][],
    documents: DocumentInterface[],
    options?: AddOptions,
  ): Promise<string[]> {
    const { textKey } = this;
    const ids = [...(options?.ids ?? documents.map(({ id }) => id ?? randomUUID()))];
    const metadata = documents.map(({ pageContent, metadata: given }, index) => {
      const own = asJson(given ?? {}, index);
      if (!Object.hasOwn(own, textKey) || own[textKey] === pageContent)
        return { ...own, [textKey]: pageContent };
      const expected = `no key ${describeValue(textKey)}, which holds the text`;
      throw mismatch(
        'ERR_ARGUMENT',
        `document ${index} metadata`,
        expected,
        'one',
        'Choose another textKey.',
      );
    });
    await this.store.upsert({ ids, vectors, metadata });
    return ids;
  }

  override async delete(options: { ids: readonly string[] } | { filter: Filter }): Promise<void> {
    const { ids, filter } = checkOptions('delete', options, ['ids', 'filter']);
    if ((ids === undefined) === (filter === undefined))
      throw mismatch(
        'ERR_ARGUMENT',
        'delete',
        'either ids or filter',
        ids === undefined ? 'neither' : 'both',
      );
    await (ids === undefined
      ? this.store.delete({ filter: filter as Filter })
      : this.store.delete(ids as string[]));
  }

  /** The scores are the store's own, so for 'l2' the least is best. */
  async similaritySearchVectorWithScore(
    query: number[],
    k: number,
    filter?: Filter,
  ): Promise<[Document, number][]> {
    const matches = await this.store.search(query, { k, filter });
    return matches.map((match) => [this.#documentOf(match), match.score]);
  }

  override async maxMarginalRelevanceSearch(
    text: string,
    { k, fetchK = Math.max(20, k), lambda = 0.5, filter }: MaxMarginalRelevanceSearchOptions<Filter>,
  ): Promise<Document[]> {
    const query = await this.embeddings.embedQuery(text);
    const matches = await this.store.search(query, { k: fetchK, filter });
    // A record may be deleted between the two calls.
    const records = (await Promise.all(matches.map(({ id }) => this.store.get(id)))).filter(
      (record) => !!record,
    );
    const vectors = records.map(({ vector }) => [...vector]);
    return maximalMarginalRelevance(query, vectors, lambda, k).flatMap((index) => {
      const record = records[index];
      return record ? [this.#documentOf(record)] : [];
    });
  }

  #documentOf({ id, metadata: { [this.textKey]: text = '', ...metadata } }: Omit<Match, 'score'>): Document {
    return new Document({ id, pageContent: String(text), metadata });
  }
}
