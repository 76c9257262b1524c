export type {
  Filter,
  ImportFileOptions,
  ImportOptions,
  Match,
  Metadata,
  Metric,
  RecordColumns,
  RecordInput,
  RecordUpdate,
  SearchOptions,
  Store,
  StoredRecord,
  StoreOptions,
  Vector,
} from './api.js';
export { importFile, openStore } from './open.js';
