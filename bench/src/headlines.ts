// The results that the README, docs/performance.md and the chart pick out.
import type { Report } from './report.js';
import type { Figures } from './table.js';

/** One piece of work beside its fastest peer. The times are in microseconds. */
export interface Comparison {
  readonly work: string;
  readonly card: string;
  readonly time: number;
  readonly peer: string;
  readonly peerTime: number;
}

export type Headlines = Record<'readme' | 'queries' | 'jobs' | 'kernels' | 'slower', readonly Comparison[]>;

export const cardOf = ({ device }: Report): string => /[A-Z]\d+/.exec(device)?.[0] ?? device;

const TIME_COLUMN = /^(DuckDB|PyTorch|pyarrow|NumPy|CUDA C\+\+|Warpdock|`readTable`), (ms|µs)$/;

function timesIn(line: Figures[number]): Record<string, number> {
  return Object.fromEntries(
    Object.entries(line).flatMap(([title, value]) => {
      const [, name, unit] = TIME_COLUMN.exec(title) ?? [];
      if (!name || typeof value !== 'number') return [];
      return [[name === '`readTable`' ? 'Warpdock' : name, unit === 'ms' ? 1000 * value : value]];
    }),
  );
}

function compare(work: string, report: Report, times: Record<string, number> = {}): Comparison {
  const { Warpdock: time, ...peers } = times;
  const [fastest] = Object.entries(peers).sort((a, b) => a[1] - b[1]);
  if (time === undefined || !fastest) throw new Error(`The results lack the headline "${work}".`);
  return { work, card: cardOf(report), time, peer: fastest[0], peerTime: fastest[1] };
}

export function headlinesOf(reportIn: (group: string) => Report): Headlines {
  /** A line of a table, by its first cell. */
  function line(group: string, table: string, first: string, work = first): Comparison {
    const report = reportIn(group);
    const found = report.tables[table]?.find((cells) => Object.values(cells)[0] === first);
    return compare(work, report, found && timesIn(found));
  }
  function row(group: string, id: string, work?: string): Comparison {
    const report = reportIn(group);
    const found = report.results.find((result) => result.id === id);
    const times = found && { ...found.peers, Warpdock: found.microseconds };
    return compare(work ?? found?.title ?? id, report, times);
  }
  const query = (first: string, work: string): Comparison => line('queries', 'file-queries', first, work);

  const parquet = query('Query 1, Snappy Parquet by pyarrow', 'Filter and group 60M rows of Parquet');
  const join = query('Query 3, the same', 'Join three Parquet files of up to 60M rows');
  const csv = query('Query 1, 1 GB of CSV', 'Filter and group 1 GB of CSV');
  const resident = line('queries', 'resident-queries', 'Query 1', 'Filter and group 60M rows in memory');
  const add = row('elementwise', 'add-float32', '`add` of 2^28 float32');
  const knn = row('knn', 'knn-dot-float16-1000000-768-32-10', '`knn`, 32 queries in 1M × 768 float16');
  return {
    readme: [parquet, join, csv, resident, knn, add],
    queries: [
      parquet,
      join,
      csv,
      query('Query 1, Zstandard Parquet', 'Filter and group 60M rows of Zstandard Parquet'),
      query('Query 1, 1,000 Parquet files of 10,000 rows', 'Filter and group 1,000 small Parquet files'),
      resident,
    ],
    jobs: [
      line('jobs', 'jobs-times', 'Price 10M options from Parquet'),
      line('jobs', 'jobs-times', 'Price 10M options from Arrow'),
      line(
        'jobs',
        'jobs-times',
        'k-means of 1M × 128 from .npy, 256 centres, 20 steps',
        'k-means of 1M × 128',
      ),
    ],
    kernels: [
      add,
      row('reductions', 'sum-float32'),
      row('sorting', 'sort'),
      row('sorting', 'topk-random'),
      row('arrays', 'arrays-group-10000'),
      knn,
      row('signals', 'signal-fft-65536x1024x2'),
      row('solvers', 'signal-solve-100000x16x16-100000x16'),
      row('jit', 'jit-black-scholes', 'A formula in JavaScript (Black-Scholes), 2^26'),
      row('calls', 'call', 'One call, `add` of 1,024'),
      row('calls', 'upload', 'Upload of a 256 MiB typed array'),
    ],
    slower: [
      row('matmul', 'matmul-float32-8192x8192-8192x8192', '`matmul` float32, 8,192³, without cuBLAS'),
      row('matmul', 'matmul-float64-4096x4096-4096x4096', '`matmul` float64, 4,096³, without cuBLAS'),
      row('solvers', 'signal-solve-1x4096x4096-1x4096'),
      row('solvers', 'signal-eigh-1x768x768'),
      line('files', 'file-kinds', '1,000 line items, CSV', 'Reading 1,000 rows of CSV'),
    ],
  };
}
