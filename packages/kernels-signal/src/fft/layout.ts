// How a pass shares its lines out among threads, and lays them out in shared memory.
import { sizeOf } from '@warpdock/core/extend';
import { type Float, powerOfTwoUpTo } from '../floats.js';
import { factorsOf, isSmooth, LARGEST_BUTTERFLY, primesOf } from './factors.js';
import { type Pass, stridesOf } from './launch.js';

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

export function layoutOf(pass: Pass) {
  const { dtype, length, writePair } = pass;
  const { linesPerRow } = stridesOf(pass);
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
  // A thread that has a whole row would store it in pieces too small for memory, so the block's rows go out together.
  const isRegrouped = team === 1 && linesPerRow === 1 && length > 2 && !writePair;
  const tileLength = radices.length > 1 || writePair || isRegrouped ? width * lines * pitch : 0;
  return {
    ...{ radices, team, pairs, held, depth, slots, lines, isRegrouped },
    ...{ gap, firstRadix, padded, paddedSum, pitch, width, tileLength },
  };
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
