// Node zeroes part of a PyTorch tensor, and CuPy scales a Node buffer. Nothing is copied.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { createContext, type IpcHandle } from '@warpdock/core';
import { zero } from '@warpdock/kernels-zero';

const ctx = createContext({ device: 'cuda' });
const script = fileURLToPath(new URL('../../src/interop/python_side.py', import.meta.url));
const python = spawn(process.env.PYTHON ?? 'python3', [script], { stdio: ['pipe', 'pipe', 'inherit'] });
const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();

async function hear<T>(): Promise<T> {
  const { done, value } = await lines.next();
  assert(!done, 'Python stopped. It needs PyTorch and CuPy.');
  return JSON.parse(value);
}

const rows = ctx.open(await hear<IpcHandle>());
zero(rows);
await ctx.synchronize();
rows.dispose();

const ours = ctx.empty('int32', 3, { shareable: true });
ours.write([1, 2, 3]);
python.stdin.end(`${JSON.stringify(await ours.subarray(1).share())}\n`);

assert.deepEqual(await hear(), [3, 0, 0, 3]);
assert.deepEqual(await ours.read(), Int32Array.of(1, 20, 30));
console.log('PyTorch saw our zeros, and we saw what CuPy wrote.');
