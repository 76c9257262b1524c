// A compilation also depends on the headers that were not there: a new one may hide the one that it read.
import { existsSync, readdirSync } from 'node:fs';

/** More than the preprocessor looked for, which costs at worst a needless compilation. */
export interface HeaderSearch {
  readonly folders: readonly string[];
  /** As an #include may have spelt them. */
  readonly names: readonly string[];
}

/** Any word of a flag or of a variable such as CPATH may be a folder of headers. */
export const foldersIn = (settings: readonly string[]): string[] =>
  settings
    .flatMap((text) =>
      [text, ...text.split(/[\s,=:]/)].map((word) => word.replace(/^-(I|isystem|iquote|idirafter)/, '')),
    )
    .filter(Boolean);

/** The ends of a path, one of which is the name that it was included by. */
export const endsOf = (path: string): string[] =>
  path
    .split('/')
    .map((_, index, parts) => parts.slice(index).join('/'))
    .slice(1);

/** Those of #include and __has_include. The preprocessor doesn't mark a file that it skips or doesn't find. */
export const namesIn = (source: string): string[] =>
  Array.from(source.matchAll(/include(?:_next)?\s*\(?\s*["<]([^">\n]+)[">]/g), ([, name = '']) => name);

/** The paths that the search finds now. */
export function findHeaders({ folders, names }: HeaderSearch): string[] {
  const firstParts = names.map((name) => name.split('/', 1)[0] as string);
  return folders.flatMap((folder) => {
    // One listing rules out nearly every name, far more quickly than asking for each.
    const entries = new Set(['.', '..', ...listing(folder)]);
    return names
      .filter((_, index) => entries.has(firstParts[index] as string))
      .map((name) => `${folder}/${name}`)
      .filter((path) => existsSync(path));
  });
}

function listing(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
