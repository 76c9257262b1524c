// One launch of a transform: each block takes some lines through Stockham's steps, in registers and shared memory.
import { type DeviceArray, deviceFunction } from '@warpdock/jit';
import { type Float, LOCALS } from '../floats.js';
import { butterflyOf, twiddleOf } from './butterfly.js';
import { type Complex, rootsOf } from './complex.js';
import { type Body, type Launch, launchOf, type Pass, stridesOf, type WritePair } from './launch.js';
import { layoutOf } from './layout.js';

/** A butterfly or a pair: its number in its line, which is `member` and a constant `offset`, and that line's in the block. */
type Item = Readonly<Record<'j' | 'member' | 'offset' | 'slot' | 'start', number>>;

export function passOf(pass: Pass): Launch {
  const { dtype, length, done, columns, read, write, writePair } = pass;
  const { linesPerRow, outStride } = stridesOf(pass);
  const layout = layoutOf(pass);
  const { radices, team, pairs, held, depth, slots, lines, isRegrouped } = layout;
  const { padded, paddedSum, pitch, width, tileLength } = layout;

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

      if (isRegrouped) {
        const eachInOrder = (visit: (index: number, slot: number, place: number) => void): void => {
          for (let index = 0; index < length; index++) {
            const at = index * lines + threadIdx.x;
            visit(index, Math.floor(at / length), at % length);
          }
        };
        exchange(closing, (fetch) =>
          eachInOrder((index, slot, place) => fetch(index, slot * pitch + padded(place))),
        );
        eachInOrder((index, slot, place) => {
          const row = blockIdx.x * lines + slot;
          if (row < lineCount) write(arrays, row, place, valueAt(index));
        });
        return;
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
        ...layout,
        ...{ dtype, length, done, columns, linesPerRow, outStride, steps, Floats },
        ...{ read, write, ...(writePair && { writePair }) },
      },
    },
  );

  return launchOf(pass, body, slots * team, lines);
}
