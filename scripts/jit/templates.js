// Cuts the PTX that nvcc wrote into the pieces that packages/jit/src/cuda/library.ts describes.
import { readFileSync } from 'node:fs';

/** nvcc puts the braces of a function alone at the start of a line, and indents most of what is between. */
const ENTRY = /^\.visible \.entry (\w+)\(\)\n\{\n([\s\S]*?)\n\}$/gm;
const FUNCTION = /^\.func\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\([^)]*\)\n\{\n[\s\S]*?\n\}$/gm;
const TABLE = /^\.(?:global|const) [^=]*? ([\w$]+)\[\d+\] = .*;$/gm;

/**
 * @param {string} path
 * @returns {import('../../packages/jit/dist/cuda/library.js').Library}
 */
export function libraryFrom(path) {
  const ptx = readFileSync(path, 'utf8')
    .replace(/[ \t]*\/\/.*/g, '')
    .replace(/\n+/g, '\n');
  const shared = [...ptx.matchAll(TABLE), ...ptx.matchAll(FUNCTION)].map(([text, name = '']) => ({
    name,
    text,
  }));
  /** @type {(name: string, text: string) => [string, { text: string, needs: string[] }]} */
  const piece = (name, text) => {
    const words = new Set(text.match(/[\w$]+/g));
    const needs = shared.map((other) => other.name).filter((other) => other !== name && words.has(other));
    return [name, { text: text.replace(/[ \t]+/g, ' ').replace(/^ /gm, ''), needs }];
  };
  const templates = [...ptx.matchAll(ENTRY)].map(([, name = '', body = '']) => {
    // The braces give its registers and labels a scope of their own.
    return piece(name, `{\n${body.replace(/\bret;/g, () => 'bra $done;')}\n$done:\n}`);
  });
  return {
    templates: Object.fromEntries(templates),
    shared: Object.fromEntries(shared.map(({ name, text }) => piece(name, text))),
  };
}
