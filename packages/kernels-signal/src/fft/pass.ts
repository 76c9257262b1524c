// One launch of a transform: each block takes some lines through Stockham's steps, in registers and shared memory.
import { sizeOf } from '@warpdock/core/extend';
import { type DeviceArray, deviceFunction } from '@warpdock/jit';
import { type Float, LOCALS, powerOfTwoUpTo } from '../floats.js';
import { butterflyOf, twiddleOf } from './butterfly.js';
import { type Complex, rootsOf } from './complex.js';
import { factorsOf, isSmooth, LARGEST_BUTTERFLY, primesOf } from './factors.js';
import { type Body, type Launch, launchOf, type Pass, stridesOf, type WritePair } from './launch.js';

/** A butterfly or a pair: its number in its line, which is `member` and a constant `offset`, and that line's in the block. */
type Item = Readonly<Record<'j' | 'member' | 'offset' | 'slot' | 'start', number>>;

/** The complex numbers that a block can hold. */
export const TILE_LENGTHS: Record<Float, number> = { float32: 8192, float64: 4096 };
/** A line's elements may be far apart. At least this many neighbouring lines then make each access worth its while. */
export const LEAST_LINES = 8;
const LARGEST_RADIX = 16;
/** The complex numbers that a thread can hold without crowding others out of the registers. */
const MOST_HELD = 20;
/** In the rough units of `fitsOnePass`. */
const MOST_CODE = 2400;
/** Small blocks wait less at their barriers. Lines that lie across memory need the company of more. */
const USUAL_THREADS = { along: 64, across: 128 };
const MOST_THREADS = 512;
/** Every card has this much. A larger tile is exchanged in two halves: the real parts, and then the imaginary ones. */
const SHARED_BYTES = 48 * 1024;

export function passOf(pass: Pass): Launch {
  const { dtype, length, done, columns, read, write, writePair } = pass;
  const { linesPerRow, outStride } = stridesOf(pass);
  const radices = radicesOf(length, linesPerRow === 1);
  const team = teamFor(length, radices);
  const pairs = writePair ? Math.floor(length / 2) + 1 : 0;
  const pairRounds = Math.ceil(pairs / team);
  const held = Math.max(2 * pairRounds, ...heldBy(team, length, radices));
  // A thread with few elements of a line takes the same ones of a second line, which needs the same roots.
  const depth = linesPerRow === 1 && radices.length > 2 && 2 * held <= MOST_HELD ? 2 : 1;
  const usual = Math.max(1, Math.floor(USUAL_THREADS[linesPerRow === 1 ? 'along' : 'across'] / team));
  const slots =
    linesPerRow === 1
      ? usual
      : powerOfTwoUpTo(
          Math.min(Math.max(usual, 2 * LEAST_LINES), TILE_LENGTHS[dtype] / length, MOST_THREADS / team),
        );
  const lines = slots * depth;

  // A gap after each of the first butterflies, and an odd pitch, spread a warp over the banks of shared memory.
  const [firstRadix] = radices;
  const gap = firstRadix % 4 === 0 ? 1 : 0;
  const padded = (index: number): number => (gap ? index + Math.floor(index / firstRadix) : index);
  /** The same for a sum, in a form that lets a thread's items share one address wherever they can. */
  const paddedSum = (index: number, offset: number): number =>
    offset % firstRadix === 0 ? padded(index) + padded(offset) : padded(index + offset);
  const pitch = padded(length) | (linesPerRow > 1 ? 1 : 0);
  const width = 2 * lines * pitch * sizeOf(dtype) > SHARED_BYTES ? 1 : 2;
  const tileLength = radices.length > 1 || writePair ? width * lines * pitch : 0;

  const steps = radices.map((radix, index) => {
    const span = radices.slice(0, index).reduce((product, factor) => product * factor, 1);
    const isLast = index === radices.length - 1;
    const turns = index > 0 ? span * radix : done * length;
    return {
      ...butterflyOf(radix, dtype),
      twiddle: twiddleOf(radix, rootsOf(turns, dtype), index > 0, dtype),
      index,
      radix,
      span,
      count: length / radix,
      /** Neighbouring threads take neighbouring lines if those are what lies together in memory. */
      isAcross: (isLast && index > 0 ? outStride : linesPerRow) > 1,
    };
  });
  const Floats = LOCALS[dtype];
  type Step = (typeof steps)[number];

  const body = deviceFunction<Body>(
    ({ threadIdx, blockIdx, shared, syncThreads }, lineCount, arrays) => {
      const tile: DeviceArray<Float> = shared(dtype, tileLength);
      const values = new Floats(2 * held * depth);
      const firstSlot = ({ isAcross }: Step): number =>
        depth * (isAcross ? threadIdx.x % slots : Math.floor(threadIdx.x / team));
      /** Visits this thread's share of `count` items in each of its lines. `start` is the item's place among its values. */
      const each = (step: Step, count: number, size: number, visit: (item: Item) => void): void => {
        const member = step.isAcross ? Math.floor(threadIdx.x / slots) : threadIdx.x % team;
        const first = firstSlot(step);
        for (let round = 0; round * team < count; round++) {
          const [j, offset] = [member + round * team, round * team];
          for (let more = 0; more < depth; more++)
            if (j < count)
              visit({ j, member, offset, slot: first + more, start: more * held + round * size });
        }
      };
      /** The same, for those lines that there are, with each one's row and its place among that row's lines. */
      const eachPresent = (
        step: Step,
        count: number,
        size: number,
        visit: (item: Item, row: number, inRow: number) => void,
      ): void => {
        // This one branch settles the test for all the items of the thread's first line.
        if (blockIdx.x * lines + firstSlot(step) >= lineCount) return;
        each(step, count, size, (item) => {
          const line = blockIdx.x * lines + item.slot;
          if (line < lineCount) visit(item, Math.floor(line / linesPerRow), line % linesPerRow);
        });
      };
      /** Puts a step's results in the tile, from which `take` fetches what the thread needs next. */
      const exchange = (step: Step, take: (fetch: (index: number, at: number) => void) => void): void => {
        const { radix, span, places } = step;
        for (let first = 0; first < 2; first += width) {
          if (span > 1 || first > 0) syncThreads();
          each(step, step.count, radix, ({ j, member, offset, slot, start }) => {
            const placeOf = (index: number): number =>
              Math.floor(index / span) * span * radix + (index % span);
            const isRegular = offset % span === 0 || span % team === 0;
            const base =
              slot * pitch + (isRegular ? paddedSum(placeOf(member), placeOf(offset)) : padded(placeOf(j)));
            for (let q = 0; q < radix; q++) {
              const [at, from] = [width * (base + padded(q * span)), 2 * (start + places[q]) + first];
              tile[at] = values[from];
              if (width === 2) tile[at + 1] = values[from + 1];
            }
          });
          syncThreads();
          take((index, at) => {
            values[2 * index + first] = tile[width * at];
            if (width === 2) values[2 * index + 1] = tile[2 * at + 1];
          });
        }
      };
      const valueAt = (index: number): Complex => [values[2 * index], values[2 * index + 1]];

      const [opening, closing] = [steps[0], steps[steps.length - 1]];
      eachPresent(opening, opening.count, opening.radix, ({ j, start }, row, inRow) => {
        const place = inRow + j * linesPerRow;
        for (let q = 0; q < opening.radix; q++)
          [values[2 * (start + q)], values[2 * (start + q) + 1]] = read(
            arrays,
            row,
            place + q * opening.count * linesPerRow,
          );
        const k = Math.floor((inRow % outStride) / columns);
        if (done > 1) opening.twiddle(values, start, k * j, k * opening.count);
      });
      for (const step of steps) {
        const { index, radix, count, span } = step;
        if (index > 0) {
          exchange(steps[index - 1], (fetch) =>
            each(step, count, radix, ({ member, offset, slot, start }) => {
              const base = slot * pitch + paddedSum(member, offset);
              for (let q = 0; q < radix; q++) fetch(start + q, base + padded(q * count));
            }),
          );
        }
        each(step, count, radix, ({ member, offset, start }) => {
          // It is j % span, in a form that shows which rounds have the same roots.
          if (index > 0) step.twiddle(values, start, 0, (member + (offset % span)) % span);
          step.run(values, start);
        });
      }

      if (pairs === 0) {
        eachPresent(closing, closing.count, closing.radix, ({ j, start }, row, inRow) => {
          const place =
            Math.floor(inRow / outStride) * outStride * length + (inRow % outStride) + j * outStride;
          for (let q = 0; q < closing.radix; q++)
            write(arrays, row, place + q * closing.count * outStride, valueAt(start + closing.places[q]));
        });
        return;
      }
      exchange(closing, (fetch) =>
        each(closing, pairs, 2, ({ member, offset, slot, start }) => {
          const mirror =
            offset > 0
              ? paddedSum(team - member, length - team - offset)
              : padded((length - member) % length);
          fetch(start, slot * pitch + paddedSum(member, offset));
          fetch(start + 1, slot * pitch + mirror);
        }),
      );
      eachPresent(closing, pairs, 2, ({ member, offset, start }, row) =>
        (writePair as WritePair)(arrays, row, [member, offset], valueAt(start), valueAt(start + 1)),
      );
    },
    {
      uses: {
        ...{
          dtype,
          length,
          done,
          columns,
          linesPerRow,
          outStride,
          team,
          slots,
          depth,
          lines,
          steps,
          held,
          Floats,
        },
        ...{ gap, firstRadix, padded, paddedSum, pitch, width, tileLength, pairs },
        ...{ read, write, ...(writePair && { writePair }) },
      },
    },
  );

  return launchOf(pass, body, slots * team, lines);
}

/** Whether one pass can take a whole row. Large primes and idle threads make its code too long to unroll. */
export function fitsOnePass(length: number, dtype: Float): boolean {
  if (length > TILE_LENGTHS[dtype] || !isSmooth(length, LARGEST_BUTTERFLY)) return false;
  const radices = radicesOf(length, true);
  const held = heldBy(teamFor(length, radices), length, radices);
  const size = radices.reduce(
    (total, radix, step) => total + held[step] * (20 + (primesOf(radix)[0] ?? 0)),
    0,
  );
  return radices.length < 3 || size <= MOST_CODE;
}

function radicesOf(length: number, isAlong: boolean): number[] {
  // A short line is shared out too, so that neighbouring threads read neighbouring elements.
  if (isAlong && (length === 8 || length === 16)) return factorsOf(length, 4);
  const even = factorsOf(length, LARGEST_RADIX);
  if (length % LARGEST_RADIX > 0 || length < 128) return even;
  // A large first radix means few threads to a line, and so fewer roots to compute.
  const rest = factorsOf(length / LARGEST_RADIX, LARGEST_RADIX);
  return rest.length < even.length ? [LARGEST_RADIX, ...rest] : even;
}

/** The complex numbers that a thread holds in each step. */
const heldBy = (team: number, length: number, radices: readonly number[]): number[] =>
  radices.map((radix) => radix * Math.ceil(length / radix / team));

/** The threads that share a line. Each step's butterflies should divide among them with few left idle. */
function teamFor(length: number, radices: readonly number[]): number {
  const costOf = (team: number): number =>
    team *
    heldBy(team, length, radices).reduce(
      (total, held) => total + held + Math.max(0, held - MOST_HELD) * 2,
      0,
    );
  const teams = radices.flatMap((radix) => [1, 2, 3].map((rounds) => Math.ceil(length / radix / rounds)));
  const distance = (team: number): number => Math.abs(team - length / radices[0]);
  return [...teams.filter((team) => team < MOST_THREADS), MOST_THREADS].sort(
    (a, b) => costOf(a) - costOf(b) || distance(a) - distance(b),
  )[0];
}
