// The requests that change the store. Workers pass them to the one process that has it open for writing.
import type { Filter, RecordInput, RecordUpdate, Store } from '@warpdock/vectors';
import { Refusal } from './requests.js';

export type Write =
  | { readonly name: 'upsert'; readonly records: RecordInput[] }
  | { readonly name: 'update'; readonly records: RecordUpdate[] }
  | { readonly name: 'delete'; readonly ids?: string[]; readonly filter?: Filter };

export async function write(store: Store, request: Write): Promise<object> {
  switch (request.name) {
    case 'upsert':
      await store.upsert(request.records);
      return { size: store.size };
    case 'update':
      return { updated: await store.update(request.records) };
    case 'delete': {
      const { ids, filter } = request;
      if (ids === undefined && filter !== undefined) return { deleted: await store.delete({ filter }) };
      if (Array.isArray(ids) && filter === undefined) return { deleted: await store.delete(ids) };
      throw new Refusal(400, 'The body must have either an array of ids or a filter.');
    }
  }
}
