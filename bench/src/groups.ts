// The benchmark's parts. Each runs by itself in a few minutes at most, and has its own file in results/.
import type { Row } from './row.js';
import { ARRAY_ROWS } from './rows/arrays.js';
import { CALL_ROWS } from './rows/calls.js';
import { DISTRIBUTION_ROWS } from './rows/distributions.js';
import { ELEMENTWISE_ROWS } from './rows/elementwise.js';
import { FOREIGN_ROWS } from './rows/foreign.js';
import { JIT_ROWS } from './rows/jit.js';
import { MATMUL_ROWS } from './rows/matmul.js';
import { MODULE_ROWS } from './rows/module.js';
import { REDUCTION_ROWS } from './rows/reductions.js';
import { SEARCH_ROWS } from './rows/search.js';
import { SIGNAL_ROWS, SOLVER_ROWS } from './rows/signals.js';
import { SORT_ROWS } from './rows/sorting.js';
import { TABLE_ROWS } from './rows/tables.js';
import { TRANSFER_ROWS } from './rows/transfers.js';
import type { Table } from './table.js';
import { ARRAY_LAYOUTS } from './tables/array-layouts.js';
import { CPU } from './tables/cpu.js';
import { CROSSOVER } from './tables/crossover.js';
import { ELEMENTWISE } from './tables/elementwise.js';
import { CPU_FILE_KINDS, CPU_FILE_TEXT, FILE_KINDS, FILE_MEMORY } from './tables/files.js';
import { JIT_CPU } from './tables/jit-cpu.js';
import { JIT_LAYOUTS } from './tables/jit-layouts.js';
import { JOBS } from './tables/jobs.js';
import { KERNELS, KERNELS_CPU, KERNELS_FIRST_CALL } from './tables/kernels.js';
import { KNN_SWEEP } from './tables/knn-sweep.js';
import { MEMORY } from './tables/memory.js';
import { NUMPY_KNN } from './tables/numpy-knn.js';
import { NUMPY_MATMUL } from './tables/numpy-matmul.js';
import { NUMPY_SIGNALS } from './tables/numpy-signals.js';
import { PROFILE_ACCURACY, PROFILE_COST } from './tables/profiling.js';
import { CPU_QUERIES, FILE_QUERIES, OTHER_QUERIES, RESIDENT_QUERIES } from './tables/queries.js';
import { SERVICE } from './tables/service.js';
import { LENGTHS, SHAPES } from './tables/sizes.js';
import { STORE_PEERS } from './tables/store-peers.js';
import { STORE_SPEED } from './tables/store-speed.js';
import { SIGNAL_SWEEP, SWEEP } from './tables/sweep.js';

export interface Group {
  readonly rows: readonly Row[];
  readonly tables: readonly Table[];
}

const group = (rows: readonly Row[], ...tables: Table[]): Group => ({ rows, tables });

export const GROUPS: Readonly<Record<string, Group>> = {
  jobs: group([], JOBS),
  queries: group([], FILE_QUERIES, RESIDENT_QUERIES, OTHER_QUERIES),
  'cpu-queries': group([], CPU_QUERIES),
  files: group([], FILE_KINDS, FILE_MEMORY),
  'cpu-files': group([], CPU_FILE_KINDS, CPU_FILE_TEXT),
  sweep: group([], SWEEP),
  'sweep-signals': group([], SIGNAL_SWEEP),
  elementwise: group([...ELEMENTWISE_ROWS, ...DISTRIBUTION_ROWS], ELEMENTWISE),
  reductions: group(REDUCTION_ROWS),
  sorting: group(SORT_ROWS),
  calls: group([...CALL_ROWS, ...TRANSFER_ROWS, ...FOREIGN_ROWS], CROSSOVER),
  sizes: group([], LENGTHS, SHAPES, MEMORY, CPU),
  jit: group(JIT_ROWS, JIT_LAYOUTS, JIT_CPU),
  kernels: group([], KERNELS, KERNELS_FIRST_CALL),
  'cpu-kernels': group([], KERNELS_CPU),
  profile: group([], PROFILE_COST, PROFILE_ACCURACY),
  module: group(MODULE_ROWS),
  arrays: group([...ARRAY_ROWS, ...TABLE_ROWS], ARRAY_LAYOUTS),
  // A process either uses cuBLAS or doesn't.
  cublas: group(MATMUL_ROWS.filter(({ cublas }) => cublas === 'on')),
  matmul: group(MATMUL_ROWS.filter(({ cublas }) => cublas === 'off')),
  knn: group(SEARCH_ROWS, KNN_SWEEP),
  store: group([], STORE_SPEED, STORE_PEERS, SERVICE),
  signals: group(SIGNAL_ROWS),
  solvers: group(SOLVER_ROWS),
  'cpu-signals': group([], NUMPY_SIGNALS),
  numpy: group([], NUMPY_MATMUL, NUMPY_KNN),
};
