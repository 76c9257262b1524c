import { fileURLToPath } from 'node:url';
import { type Context, WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import type { LibraryHandle } from 'koffi';
import { bind, type FindFunction } from './bind.js';
import { checkDeclaration } from './check-declaration.js';
import type { FunctionDeclaration, Library } from './declaration.js';
import { loadKoffi } from './koffi.js';

/** Never unloaded: their kernels may still be queued. */
const loaded = new Map<string, LibraryHandle>();

/** Loads a shared library with `extern "C"` functions, and returns those declared, typed and checked. */
export function openLibrary<const Declarations extends Readonly<Record<string, FunctionDeclaration>>>(
  context: Context,
  path: string | URL,
  declarations: Declarations,
): Library<Declarations> {
  const file = path instanceof URL ? fileURLToPath(path) : path;
  if (
    typeof context?.external !== 'function' ||
    typeof file !== 'string' ||
    typeof declarations !== 'object' ||
    !declarations
  ) {
    const got = [context, path, declarations].map(describeValue).join(', ');
    throw mismatch('ERR_ARGUMENT', 'openLibrary', 'a Context, a path and an object of declarations', got);
  }
  for (const [name, declaration] of Object.entries(declarations)) checkDeclaration(name, declaration);
  const koffi = loadKoffi();
  const library = loaded.get(file) ?? orLoadError(`${file} did not load`, () => koffi.load(file));
  loaded.set(file, library);
  const find: FindFunction = (symbol, result, parameters) =>
    orLoadError(`${file} does not export "${symbol}". In C++ it must be extern "C"`, () =>
      library.func(symbol, result, parameters),
    );
  const functions = Object.entries(declarations).map(([name, declaration]) => [
    name,
    bind(context, find, name, declaration),
  ]);
  return Object.freeze(Object.fromEntries(functions));
}

function orLoadError<T>(problem: string, step: () => T): T {
  try {
    return step();
  } catch (cause) {
    throw new WarpdockError('ERR_KERNEL_LOAD', `${problem} (${(cause as Error).message}).`, { cause });
  }
}
