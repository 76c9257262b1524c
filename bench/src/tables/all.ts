import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Figures, Table } from '../table.js';
import { ARRAY_LAYOUTS } from './array-layouts.js';
import { CPU } from './cpu.js';
import { CROSSOVER } from './crossover.js';
import { ELEMENTWISE } from './elementwise.js';
import { JIT_CPU } from './jit-cpu.js';
import { JIT_LAYOUTS } from './jit-layouts.js';
import { KNN_SWEEP } from './knn-sweep.js';
import { MEMORY } from './memory.js';
import { NUMPY_KNN } from './numpy-knn.js';
import { NUMPY_MATMUL } from './numpy-matmul.js';
import { SERVICE } from './service.js';
import { LENGTHS, SHAPES } from './sizes.js';
import { STORE_PEERS } from './store-peers.js';
import { STORE_SPEED } from './store-speed.js';
import { SWEEP } from './sweep.js';

export const TABLES = [
  ELEMENTWISE,
  LENGTHS,
  SHAPES,
  CROSSOVER,
  MEMORY,
  CPU,
  SERVICE,
  STORE_SPEED,
  STORE_PEERS,
  JIT_LAYOUTS,
  JIT_CPU,
  ARRAY_LAYOUTS,
  NUMPY_MATMUL,
  NUMPY_KNN,
  KNN_SWEEP,
  SWEEP,
];

/** In a fresh process, so that earlier work can't slow its plain JavaScript loops. */
export function measureApart({ id }: Table): Figures {
  const script = fileURLToPath(new URL('print.js', import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [script, id], { encoding: 'utf8' }));
}
