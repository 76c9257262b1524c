// What the threads of a block, or the lanes of a team, work out together.
import { deviceFunction, type Thread } from '@warpdock/jit';

/** Sums over the indices from `first` up to `end`. `addTerm` adds an index's term to a thread's total. */
export const sumOver = deviceFunction(
  (
    { threadIdx, blockDim, blockSum }: Thread,
    first: number,
    end: number,
    addTerm: (index: number, total: number) => number,
  ): number => {
    let total = 0;
    for (let index = (first + threadIdx.x) | 0; index < end; index += blockDim.x)
      total = addTerm(index, total);
    return blockSum(total);
  },
);

/** A ballot of `team` neighbouring lanes, with the first of them as the lowest bit. */
export const teamBallot = deviceFunction(
  ({ lane, ballot }: Thread, team: number, condition: boolean): number =>
    (ballot(condition) >>> (lane - (lane % team))) & (-1 >>> (32 - team)),
);
