export type { CType } from './c-types.js';
export type {
  ForeignFunction,
  FunctionDeclaration,
  Handle,
  HandleType,
  Library,
  Parameter,
} from './declaration.js';
export { openLibrary } from './open-library.js';
