import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createContext } from '@warpdock/core';
import { expect, onTestFinished } from 'vitest';
import { openStore } from '../dist/index.js';

export const ctx = createContext();

export function temporaryPath(name = 'store.db') {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

/** It is closed when the test ends. */
export async function open(path, options, context = ctx) {
  const store = await openStore(context, path, options);
  onTestFinished(() => store.close());
  return store;
}

export const idsOf = (matches) => matches.map(({ id }) => id);

/** With plain arrays as vectors, as `points` has them. */
export async function listOf(store, options) {
  const records = [];
  for await (const record of store.list(options)) records.push({ ...record, vector: [...record.vector] });
  return records;
}

/** The records 0, 1 and so on, at those places on a line. */
export const points = (count, metadataOf = () => undefined) =>
  Array.from({ length: count }, (_, at) => ({ id: `${at}`, vector: [at], metadata: metadataOf(at) }));

export const LINE = { dimension: 1, metric: 'l2' };

export async function expectRefusal(promise, code, words) {
  await expect(promise).rejects.toMatchObject({
    name: 'WarpdockError',
    code,
    message: expect.stringContaining(words),
  });
}

/** Numbers in [0, 1). */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

const SCORES = {
  dot,
  cosine: (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0,
  l2: (a, b) => a.reduce((sum, value, axis) => sum + (value - b[axis]) ** 2, 0),
};

/** The records with their scores, best first, by a plain loop. */
export function ranked(records, query, metric) {
  const sign = metric === 'l2' ? 1 : -1;
  return records
    .map((record) => ({ ...record, score: SCORES[metric](query, record.vector) }))
    .sort((a, b) => sign * (a.score - b.score));
}

/**
 * Runs the function's source in a new process, with `{ createContext, openStore, ...data }`. It prints with `say`, which is
 * synchronous. `before` is a shell command, such as `ulimit`.
 */
export function startChild(main, data = {}, { before = ':', env } = {}) {
  const source = `
    import { writeSync } from 'node:fs';
    import { createContext } from '@warpdock/core';
    import { openStore } from '@warpdock/vectors';
    const say = (value) => writeSync(1, JSON.stringify(value) + '\\n');
    const load = (url) => import(url);
    const outcome = (promise) => promise.then(() => 'resolved', ({ code, message }) => code + ' ' + message);
    await (${main})({ createContext, openStore, say, load, outcome, ...${JSON.stringify(data)} });`;
  const child = spawn(
    'bash',
    ['-c', `${before}; exec "$0" --input-type=module -e "$1"`, process.execPath, source],
    {
      cwd: new URL('.', import.meta.url),
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    },
  );
  onTestFinished(() => child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (data) => {
    output += data;
  });
  const exited = new Promise((resolve) => child.on('close', (status, signal) => resolve(signal ?? status)));
  const ended = Promise.all([exited, text(child.stderr)]).then(([status, stderr]) => ({
    status,
    stderr,
    said: output
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  }));
  return { child, ended };
}

/** What a child that must succeed has said. */
export async function saidBy(...args) {
  const { status, stderr, said } = await startChild(...args).ended;
  expect(status, stderr).toBe(0);
  return said;
}

/** Runs SQL in a process of its own, since libsql keeps a file open until its statements are collected. */
export function runSql(path, sql, { isKilled = false } = {}) {
  return startChild(
    async ({ load, path, sql, isKilled }) => {
      new (await load('libsql')).default(path).exec(sql);
      if (isKilled) process.kill(process.pid, 'SIGKILL');
    },
    { path, sql, isKilled },
  ).ended.then(({ status, stderr }) => expect(status, stderr).toBe(isKilled ? 'SIGKILL' : 0));
}
