export type {
  Filter,
  ImportFileOptions,
  ImportOptions,
  Match,
  Metadata,
  Metric,
  RecordColumns,
  RecordInput,
  SearchOptions,
  Store,
  StoredRecord,
  StoreOptions,
  Vector,
} from './api.js';
export { importFile, openStore } from './open.js';
