// From what `update` is given to checked changes of metadata.
import { describeValue, mismatch } from '@warpdock/core/extend';
import type { Metadata } from '../api.js';
import { isPlainObject, metadataText } from './json.js';
import { checkId } from './records.js';

/** For each id, the keys to set, with null for those to remove. Of two values for one key, the later stays. */
export type Patches = Map<string, Metadata>;

const subjectOf = (id: string) => (): string => `update record ${describeValue(id)} metadata`;

/** All of it is copied, because the caller may then change it. */
export function patchesOf(given: unknown): Patches {
  if (!Array.isArray(given))
    throw mismatch('ERR_ARGUMENT', 'update', 'an array of { id, metadata }', describeValue(given));
  const patches: Patches = new Map();
  for (const [index, record] of given.entries()) {
    const name = `update record ${index}`;
    if (typeof record !== 'object' || record === null)
      throw mismatch('ERR_ARGUMENT', name, '{ id, metadata }', describeValue(record));
    const unknown = Object.keys(record).find((key) => key !== 'id' && key !== 'metadata');
    if (unknown !== undefined) {
      const remedy = unknown === 'vector' ? 'Use upsert to change a vector.' : 'Put it in metadata.';
      throw mismatch('ERR_ARGUMENT', name, 'only the fields id and metadata', describeValue(unknown), remedy);
    }
    const id = checkId(() => `${name} id`, record.id);
    if (!isPlainObject(record.metadata))
      throw mismatch('ERR_ARGUMENT', subjectOf(id)(), 'a plain object', describeValue(record.metadata));
    patches.set(id, { ...patches.get(id), ...JSON.parse(metadataText(subjectOf(id), record.metadata)) });
  }
  return patches;
}

/** The record's new metadata, as JSON. */
export function patched(id: string, metadata: Metadata, patch: Metadata): string {
  const merged = { ...metadata, ...patch };
  for (const key of Object.keys(patch)) if (patch[key] === null) delete merged[key];
  return metadataText(subjectOf(id), merged);
}
