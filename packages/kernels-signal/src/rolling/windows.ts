// Rolling windows at a cost that doesn't depend on their length.
//
// A team of threads makes a tile of results, which is no longer than the window. Each of those windows consists of an end of
// the tile that the first one starts with, a middle that they all share, and a start of the team's own tile. So two scans and
// one reduction give them all. A long middle is taken from the totals of whole tiles.
import type { StreamOptions } from '@warpdock/core';
import { kernel, type Thread } from '@warpdock/jit';
import {
  type Float,
  type FloatArray,
  type FloatBuffer,
  LOCALS,
  powerOfTwoFrom,
  powerOfTwoUpTo,
} from '../floats.js';
import { planned } from '../planned.js';
import { type Op, STATISTICS, type State } from './statistics.js';

const [MOST_THREADS, WARP] = [256, 32];
/** A block is larger only for teams that are. Small blocks wait less at their barriers. */
const USUAL_THREADS = 128;
const MOST_EACH = 8;
/** A thread that makes a total has nothing to keep, so it takes more elements. */
const TOTALLED_EACH = 32;
/** Up to this many tiles, reading a middle again from the cache is quicker than a pass that makes totals. */
const MOST_TILES_READ = 3;

interface Tiling {
  /** The consecutive results of one thread. */
  readonly each: number;
  readonly team: number;
  /** The teams that take neighbouring columns, whose threads are interleaved. */
  readonly columns: number;
  /** There is only one column, so neighbouring elements can be moved together. */
  readonly isFlat: boolean;
}

interface Middle {
  /** The length of the tiles that have totals, or 0 if there are none. */
  readonly grain: number;
  /** The most totals that a thread takes, as a power of two. */
  readonly totalsEach: number;
  /** A thread's share of the elements that no total covers. It is 0, 1, 2 or a multiple of 4. */
  readonly looseEach: number;
  /** By how much the start of a window is out of step with its end. That decides the elements that one access can bring. */
  readonly skew: number;
}

const NO_MIDDLE: Middle = { grain: 0, totalsEach: 0, looseEach: 0, skew: 0 };

type Series = FloatArray<2> | FloatArray<3>;

function tilingOf(window: number, inner: number): Tiling {
  const each = Math.min(MOST_EACH, powerOfTwoUpTo(window));
  // A tile of at least the window's square root leaves a thread no more totals than elements.
  const least = Math.min(MOST_THREADS, powerOfTwoFrom(Math.sqrt(window) / each));
  const columns = Math.min(powerOfTwoFrom(inner), window > 256 ? 8 : WARP, MOST_THREADS / least);
  // A team of one warp needs no barrier. A second warp is worth it only where that spares the pass for totals.
  const usual = window > MOST_TILES_READ * each * 2 * WARP ? WARP : 2 * WARP;
  return {
    each,
    columns,
    isFlat: inner === 1,
    team: Math.min(MOST_THREADS / columns, Math.max(2 * least, usual), powerOfTwoUpTo(window / each)),
  };
}

function middleOf(window: number, { each, team }: Tiling): Middle {
  const tile = each * team;
  // Totals of about the window's square root leave as few of them to read as there are elements beside them.
  const grain = window > MOST_TILES_READ * tile ? Math.min(tile, powerOfTwoFrom(2 * Math.sqrt(window))) : 0;
  const least = Math.ceil((grain || window - tile) / team);
  return {
    grain,
    totalsEach: grain && powerOfTwoFrom(window / grain / team),
    looseEach: least > 2 ? 4 * Math.ceil(least / 4) : least,
    skew: (window - 1) % 4,
  };
}

function kernelsOf(
  dtype: Float,
  op: Op,
  { each, team, columns, isFlat }: Tiling,
  { grain, totalsEach, looseEach, skew }: Middle,
) {
  const { width, isSum, empty, of, merge, moved, result } = STATISTICS[op];
  const precision = isSum ? 'float64' : dtype;
  const isWide = dtype === 'float64';
  const [tile, together, Floats, Elements] = [each * team, team * columns, LOCALS[precision], LOCALS[dtype]];
  const threads = Math.max(USUAL_THREADS, together);

  /** Where a thread's team is. The series have the shape [outer, length, inner], or [outer, length] if they are flat. */
  const locate = (thread: number, x: Series) => {
    const inner = isFlat ? 1 : x.shape[2];
    const [tiles, groups] = [
      Math.max(1, Math.ceil(x.shape[1] / tile)),
      Math.max(1, Math.ceil(inner / columns)),
    ];
    const rest = Math.floor(Math.floor(thread / together) / groups);
    const series = Math.floor(rest / tiles);
    const column = (Math.floor(thread / together) % groups) * columns + (thread % columns);
    const at = (i: number): number =>
      (isFlat ? (x as FloatArray<2>)[series]?.[i] : (x as FloatArray<3>)[series]?.[i]?.[column]) ?? 0;
    return { series, index: rest % tiles, column, at, isInside: series < x.length && column < inner };
  };

  /** Merges what the team's earlier threads give as `ahead` with what its later ones give as `behind`. */
  const fromOthers = (thread: Thread, ahead: State, behind: State): State => {
    const { threadIdx, lane, shared, syncThreads, shuffleXor } = thread;
    let [forLater, forEarlier, others] = [ahead, behind, empty];
    for (let distance = columns; distance < Math.min(together, WARP); distance *= 2) {
      const [earlier, later] = [shuffleXor(forLater, distance), shuffleXor(forEarlier, distance)];
      others = merge(others, lane & distance ? earlier : later);
      [forLater, forEarlier] = [merge(forLater, earlier), merge(forEarlier, later)];
    }
    if (together <= WARP) return others;
    const warps = together / WARP;
    const states = shared(precision, [threads / WARP, 2, columns, width]);
    const warp = Math.floor(threadIdx.x / WARP);
    for (let part = 0; part < width; part++) {
      if (lane < columns)
        [states[warp][0][lane][part], states[warp][1][lane][part]] = [forLater[part], forEarlier[part]];
    }
    syncThreads();
    for (let distance = 1; distance < warps; distance++) {
      const other = (warp ^ distance) % (threads / WARP);
      const state = states[other][other < warp ? 0 : 1][lane % columns];
      others = merge(others, [state[0], width > 1 ? state[1] : 0]);
    }
    return others;
  };

  const uses = {
    ...{
      each,
      team,
      columns,
      tile,
      together,
      isFlat,
      grain,
      totalsEach,
      looseEach,
      skew,
      isWide,
      precision,
      threads,
      WARP,
    },
    ...{ Floats, Elements, width, empty, of, merge, moved, result, locate, fromOthers },
  };
  const totalTiles = kernel(
    (thread, x: Series, totals: FloatArray<4>) => {
      // The blocks go from the end, which leaves the start of the series in the cache for the next launch.
      const block = Math.max(0, thread.gridDim.x - 1 - thread.blockIdx.x);
      const { series, index, column, at, isInside } = locate(block * threads + thread.threadIdx.x, x);
      const member = Math.floor(thread.threadIdx.x / columns) % team;
      const start = (index * tile) | 0;
      let own = empty;
      const first = start + 4 * member;
      for (let i = 0; i < each; i++)
        own = merge(own, of(at((first + (i >> 2) * 4 * team + (i & 3)) | 0), at(start)));
      const total = merge(own, fromOthers(thread, own, own));
      if (member > 0 || !isInside) return;
      for (let part = 0; part < width; part++) totals[series][index][column][part] = total[part];
    },
    { name: 'rolling.totals', block: threads, precision, uses },
  );

  const roll = kernel(
    (
      thread,
      x: Series,
      totals: FloatArray<4>,
      out: Series,
      window: number,
      perCount: number,
      perFreedom: number,
    ) => {
      const { series, index, column, at, isInside } = locate(thread.globalIdx.x, x);
      const member = Math.floor(thread.threadIdx.x / columns) % team;
      const start = (index * tile) | 0;
      const first = start + member * each;
      const aligned = first - ((window - 1) & -4);
      const pivot = at(start);

      // All of a thread's loads are under way before it waits for any.
      const [earlier, own] = [new Elements(each), new Elements(each)];
      for (let i = 0; i < each; i++) [earlier[i], own[i]] = [at(aligned + (i - skew)), at(first + i)];

      const from = Math.max(0, start + tile - window) | 0;
      const whole = grain > 0 ? Math.ceil(from / grain) : 0;
      const [ragged, last] = grain > 0 ? [(whole * grain) | 0, Math.floor(start / grain)] : [start, 0];
      const loose = new Elements(looseEach);
      const firstLoose = ragged - looseEach * team + Math.min(4, looseEach) * member;
      const looseAt = (i: number): number => (firstLoose + ((i >> 2) * 4 * team + (i & 3))) | 0;
      for (let i = 0; i < looseEach; i++) loose[i] = at(looseAt(i));
      let middle = empty;
      for (let round = 0; round < totalsEach; round++) {
        const other = whole + member + round * team;
        const total = totals[series]?.[other]?.[column];
        const state: State = [total?.[0] ?? 0, total?.[1] ?? 0];
        const shifted = moved(state, grain, at((other * grain) | 0) - pivot);
        if (other < last) middle = merge(middle, shifted);
      }
      for (let i = 0; i < looseEach; i++) {
        const state = of(loose[i], pivot);
        if (looseAt(i) >= from) middle = merge(middle, state);
      }

      const [ends, starts] = [new Floats(2 * each), new Floats(2 * each)];
      let [end, opening] = [empty, empty];
      for (let i = 0; i < each; i++) {
        // The last window starts in the middle, and has nothing of the earlier tile.
        const back = each - 1 - i;
        const element = of(earlier[back], pivot);
        end = i > 0 ? merge(element, end) : member < team - 1 ? element : empty;
        opening = i > 0 ? merge(opening, of(own[i], pivot)) : of(own[0], pivot);
        [ends[2 * back], ends[2 * back + 1], starts[2 * i], starts[2 * i + 1]] = [
          end[0],
          end[1],
          opening[0],
          opening[1],
        ];
      }
      const rest = merge(middle, fromOthers(thread, merge(opening, middle), merge(end, middle)));

      if (!isInside) return;
      for (let i = 0; i < each; i++) {
        const state = merge(merge([ends[2 * i], ends[2 * i + 1]], rest), [starts[2 * i], starts[2 * i + 1]]);
        own[i] = result(state, { count: window, perCount, perFreedom }, isWide);
      }
      if (first + 1 < window) for (let i = 0; i < each; i++) if (first + i + 1 < window) own[i] = Number.NaN;
      for (let i = 0; i < each; i++) {
        if (first + i < out.shape[1]) {
          if (isFlat) (out as FloatArray<2>)[series][first + i] = own[i];
          else (out as FloatArray<3>)[series][first + i][column] = own[i];
        }
      }
    },
    { name: 'rolling', block: threads, precision, uses },
  );
  return { totalTiles, roll, precision, width } as const;
}

/** The buffers have the shape [outer, length, inner]. */
export function rollWindows(
  x: FloatBuffer,
  out: FloatBuffer,
  op: Op,
  given: number,
  ddof: number,
  options: StreamOptions,
): void {
  const [outer, length, inner] = x.shape;
  const window = Math.min(given, length + 1);
  const tiling = tilingOf(window, inner);
  const { columns, isFlat } = tiling;
  const middle = middleOf(window, tiling);
  const { grain } = middle;
  const fine = { ...tiling, each: TOTALLED_EACH, team: grain / TOTALLED_EACH };
  const kernelsFor = (...rest: [Tiling, Middle]) =>
    planned(['rolling', x.dtype, op, ...rest.flatMap(Object.values)], () => kernelsOf(x.dtype, op, ...rest));
  const tilesOf = (own: Tiling): number => Math.ceil(length / (own.each * own.team));
  const launchOf = (own: Tiling) => ({
    threads: outer * tilesOf(own) * Math.ceil(inner / columns) * own.team * columns,
    ...options,
  });

  const { roll, precision, width } = kernelsFor(tiling, middle);
  const [series, results] = [x, out].map((buffer) => (isFlat ? buffer.reshape([outer, length]) : buffer));
  const totals = x.context.empty(
    precision,
    grain > 0 ? [outer, tilesOf(fine), inner, width] : [1, 1, 1, 1],
    options,
  );
  if (grain > 0) kernelsFor(fine, NO_MIDDLE).totalTiles(series, totals, launchOf(fine));
  const perFreedom = window > ddof ? 1 / (window - ddof) : Number.NaN;
  roll(series, totals, results, window, 1 / window, perFreedom, launchOf(tiling));
}
