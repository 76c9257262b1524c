// Delimited text is held as a string with one character for each byte, so that its places are those of the file.
import type { WarpdockError } from '@warpdock/core';
import { badFile } from '../errors.js';
import { MAX_LINE_LENGTH } from '../limits.js';

/** Python's csv module on Windows ends a line with two \r and a \n. */
const LINE_END = /\n|\r(?:\r?\n)?/g;

/** Where the line after the one at `at` starts, or -1. */
export function nextLine(text: string, at: number): number {
  LINE_END.lastIndex = at;
  return LINE_END.test(text) ? LINE_END.lastIndex : -1;
}

/** How many of the first `most` lines the text has, and where they end. */
export function firstLines(text: string, most: number): { count: number; end: number } {
  let [count, end] = [0, 0];
  for (; count < most && end < text.length; count++) end = nextLine(text, end);
  return { count, end };
}

/** The lines that are complete, if more text may follow. A \r at the very end may yet be part of a CRLF. */
export function wholeLines(text: string): string {
  const sure = text.slice(0, text.length - (/\r*$/.exec(text.slice(-2))?.[0].length ?? 0));
  return sure.slice(0, Math.max(sure.lastIndexOf('\n'), sure.lastIndexOf('\r')) + 1);
}

/** Ends the last line of a file with \n. DOS programs end a file with Ctrl-Z. */
export function withLastLineEnded(text: string): string {
  const plain = text.endsWith('\x1a') ? text.slice(0, -1) : text;
  return plain === '' || plain.endsWith('\n') ? plain : `${plain}\n`;
}

export function lineTooLong(file: string, line: number): WarpdockError {
  return badFile(file, `line ${line} is longer than the limit of ${MAX_LINE_LENGTH} bytes.`);
}

const NOT_ASCII = /[\x80-\xff]/;

export function decoded(bytes: string): string {
  return NOT_ASCII.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}

export const encoded = (text: string): string => Buffer.from(text).toString('latin1');
