// A convolution with few weights, from a tile in shared memory.
import type { StreamOptions } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { fma, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, type FloatBuffer, LOCALS, powerOfTwoFrom } from '../floats.js';
import { planned } from '../planned.js';
import { type Edge, pixelOf } from './edges.js';
import type { Geometry } from './geometry.js';

/** The buffers have the caller's shapes. */
export interface Convolution {
  readonly x: FloatBuffer;
  readonly weights: FloatBuffer;
  readonly out: FloatBuffer;
  readonly geometry: Geometry;
  readonly edge: Edge;
}

/** Beyond these, transforms are quicker. */
const MOST_TAPS = { down: 33, across: 96, all: 625 };
const [THREADS, USUAL_COLUMNS, EACH] = [256, 64, 16];
const TILE_BYTES = 48 * 1024;

export const isShort = ({ down, across }: Geometry): boolean =>
  down.taps <= MOST_TAPS.down && across.taps <= MOST_TAPS.across && down.taps * across.taps <= MOST_TAPS.all;

/** The threads of a block, and the results of each. */
interface Tiling {
  readonly columns: number;
  readonly rows: number;
  readonly each: number;
  /** A thread's results are one below the other, so that they share most of what they read. Otherwise they are in one row. */
  readonly isStacked: boolean;
  /** There is one channel, and the buffers have no axis for it. That spares each access a product and a check. */
  readonly isFlat: boolean;
}

type Images = FloatArray<3> | FloatArray<4>;

function tilingOf({ down, across, channels }: Geometry, dtype: Float): Tiling {
  const isFlat = channels === 1;
  const isStacked = down.taps > 1 || across.resultLength < 4 * THREADS;
  if (!isStacked) {
    const each = Math.min(EACH, powerOfTwoFrom(across.resultLength / THREADS));
    return { columns: THREADS, rows: 1, each, isStacked, isFlat };
  }
  const each = Math.min(EACH, powerOfTwoFrom(down.resultLength));
  const fits = (columns: number, rows: number): boolean =>
    (rows * each + down.taps - 1) * (columns + across.taps - 1) * sizeOf(dtype) <= TILE_BYTES;
  // A wide margin is a smaller share of a wider tile.
  const isWide = across.taps > 8 && across.resultLength >= 4 * THREADS && fits(2 * USUAL_COLUMNS, 2);
  const columns = isWide
    ? 2 * USUAL_COLUMNS
    : Math.min(USUAL_COLUMNS, Math.max(8, powerOfTwoFrom(across.resultLength), powerOfTwoFrom(across.taps)));
  let rows = Math.min(Math.max(2, THREADS / 2 / columns), powerOfTwoFrom(down.resultLength / each));
  while (rows > 1 && !fits(columns, rows)) rows /= 2;
  return { columns, rows, each, isStacked, isFlat };
}

function kernelOf(dtype: Float, edge: Edge, tapsDown: number, tapsAcross: number, tiling: Tiling) {
  const { columns, rows, each, isStacked, isFlat } = tiling;
  const [height, width] = isStacked ? [rows * each, columns] : [rows, columns * each];
  const [tileHeight, pitch] = [height + tapsDown - 1, width + tapsAcross - 1];
  const [stepDown, stepAcross] = isStacked ? [1, 0] : [0, columns];
  const [threads, pixel, Floats] = [columns * rows, pixelOf(edge, isFlat), LOCALS[dtype]];
  const [layers, marginRounds] = [
    Math.ceil(tileHeight / rows),
    Math.ceil((tileHeight * (tapsAcross - 1)) / threads),
  ];
  const run = kernel(
    (
      { threadIdx, blockIdx, shared, syncThreads },
      x: Images,
      weights: FloatArray,
      out: Images,
      leadDown: number,
      leadAcross: number,
    ) => {
      let rest = blockIdx.x;
      const take = (count: number): number => {
        const digit = rest % Math.max(count, 1);
        rest = Math.floor(rest / Math.max(count, 1));
        return digit;
      };
      const channel = isFlat ? 0 : take(out.shape[3] as number);
      const left = (take(Math.ceil(out.shape[2] / width)) * width) | 0;
      const top = (take(Math.ceil(out.shape[1] / height)) * height) | 0;
      const [image, result] = [x[rest], out[rest]];

      const tile = shared(dtype, tileHeight * pitch);
      const [column, layer] = [threadIdx.x % columns, Math.floor(threadIdx.x / columns)];
      const margin = tapsAcross - 1;
      /** Visits this thread's places in the tile, first those under its results and then those in the margin beside them. */
      const eachPlace = (visit: (y: number, x: number, index: number) => void): void => {
        const visitIfInside = (y: number, x: number, index: number): void => {
          if (y < tileHeight) visit(y, x, index);
        };
        for (let across = 0; across < width / columns; across++)
          for (let down = 0; down < layers; down++)
            visitIfInside(layer + down * rows, column + across * columns, across * layers + down);
        for (let round = 0; round < marginRounds; round++) {
          const at = round * threads + threadIdx.x;
          visitIfInside(Math.floor(at / margin), width + (at % margin), (width / columns) * layers + round);
        }
      };
      // All of a thread's loads are under way before it waits for any.
      const loaded = new Floats((width / columns) * layers + marginRounds);
      const firstWeight = weights[tapsDown * tapsAcross - 1 - threadIdx.x] ?? 0;
      eachPlace((y, x, index) => {
        loaded[index] = pixel(image, (top - leadDown + y) | 0, (left - leadAcross + x) | 0, channel);
      });
      eachPlace((y, x, index) => {
        tile[y * pitch + x] = loaded[index];
      });
      // Reversed, and by columns, so that one access brings four of them.
      const taps = shared(dtype, [tapsAcross, 4 * Math.ceil(tapsDown / 4)]);
      for (let at = threadIdx.x; at < tapsDown * tapsAcross; at += threads)
        taps[at % tapsAcross][Math.floor(at / tapsAcross)] =
          at < threads ? firstWeight : weights[tapsDown * tapsAcross - 1 - at];
      syncThreads();

      const row = layer * (isStacked ? each : 1);
      const totals = new Floats(each);
      for (let dx = 0; dx < tapsAcross; dx++) {
        const at = row * pitch + column + dx;
        const strip = new Floats(each + tapsDown - 1);
        for (let i = 0; i < strip.length; i++) strip[i] = tile[at + i * (stepDown * pitch + stepAcross)] ?? 0;
        for (let dy = 0; dy < tapsDown; dy++) {
          const weight = taps[dx][dy] ?? 0;
          for (let i = 0; i < each; i++) totals[i] = fma(weight, strip[i + dy], totals[i]);
        }
      }
      for (let i = 0; i < each; i++) {
        const down = (top + row + i * stepDown) | 0;
        const across = (left + column + i * stepAcross) | 0;
        if (down < result.length && across < result.shape[1]) {
          if (isFlat) (result as FloatArray<2>)[down][across] = totals[i];
          else (result as FloatArray<3>)[down][across][channel] = totals[i];
        }
      }
    },
    {
      name: 'convolve',
      block: threads,
      precision: dtype,
      uses: {
        ...{ dtype, tapsDown, tapsAcross, columns, rows, each, isStacked, height, width, tileHeight, pitch },
        ...{ isFlat, stepDown, stepAcross, threads, layers, marginRounds, pixel, Floats, fma },
      },
    },
  );
  return { run, height, width };
}

export function convolveDirectly(
  { x, weights, out, geometry, edge }: Convolution,
  options: StreamOptions,
): void {
  const { images, down, across, channels } = geometry;
  const tiling = tilingOf(geometry, x.dtype);
  const key = [x.dtype, edge, down.taps, across.taps] as const;
  const { run, height, width } = planned(['convolve', ...key, ...Object.values(tiling)], () =>
    kernelOf(...key, tiling),
  );
  const grid =
    images * Math.ceil(down.resultLength / height) * Math.ceil(across.resultLength / width) * channels;
  const rest = tiling.isFlat ? [] : [channels];
  const source = x.reshape([images, down.length, across.length, ...rest]);
  const target = out.reshape([images, down.resultLength, across.resultLength, ...rest]);
  run(source, weights.reshape([weights.length]), target, down.lead, across.lead, { grid, ...options });
}
