// With few indices, several launches would take longer than the work, so this is one. The target's rows are
// divided among owners by a hash. A block reads all the indices, lists those of its owner, and settles their
// claims in shared memory. If rows are wide, an owner has several blocks, and each takes some of the columns.
#pragma once

#include "claims.cuh"

constexpr int kFewThreads = 1024, kFewItems = 8, kMostListed = 2048, kLeastBlockWords = 256;

inline bool areFew(int64_t positions, int64_t words) { return positions <= 1 << 15 && words <= 1 << 20; }

template <typename Index, typename Word>
__global__ void __launch_bounds__(kFewThreads)
    scatterByOwners(Claims<Index> claims, int positions, Move<Word> move, int owners, int blockColumns) {
  wd::awaitEarlierWork();
  __shared__ uint32_t slots[5 * kMostListed / 2];
  __shared__ int listed[kMostListed], found;
  claims.slots = slots;
  const int owner = blockIdx.x % owners, firstColumn = blockIdx.x / owners * blockColumns;
  const int width = move.width.value, columns = min(blockColumns, width - firstColumn);

  // If the list overflows, the indices are taken in turns that can't overflow it. Later turns overwrite
  // earlier ones.
  for (int begin = 0, span = positions; begin < positions;) {
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
    const int end = min(begin + span, positions);
    for (int first = begin + threadIdx.x; first < end; first += kFewItems * kFewThreads) {
      uint64_t rows[kFewItems];
#pragma unroll
      for (int i = 0; i < kFewItems; ++i)
        rows[i] = first + i * kFewThreads < end ? claims.rowAt(first + i * kFewThreads) : claims.rows;
#pragma unroll
      for (int i = 0; i < kFewItems; ++i) {
        if (rows[i] >= claims.rows || __umulhi(static_cast<uint32_t>(rows[i]) * 0x9e3779b1, owners) != owner)
          continue;
        if (const int place = atomicAdd(&found, 1); place < kMostListed)
          listed[place] = first + i * kFewThreads;
      }
    }
    __syncthreads();
    const int count = found;
    claims.count = 5 * min(count, kMostListed) / 2;
    for (int slot = threadIdx.x; slot < claims.count; slot += kFewThreads) slots[slot] = 0;
    __syncthreads();
    if (count > kMostListed) {
      span = kMostListed;
      continue;
    }
    for (int item = threadIdx.x; item < count; item += kFewThreads) claims.claim(listed[item]);
    __syncthreads();
#pragma unroll 4
    for (int at = threadIdx.x; at < count * columns; at += kFewThreads) {
      const int position = listed[at / columns], column = firstColumn + at % columns;
      const wd::Placed<Word> loaded{move.rows[position * width + column],
                                    claims.destinationOf(position) * width + column};
      loaded.storeIn(move.target);
    }
    begin += span;
  }
}

template <typename Index, typename Word>
void scatterFew(wd::Workspace& work, const wd::Input<Index>& indices, int64_t length,
                const Move<Word>& move) {
  const int64_t processors = work.call().device().processor_count, width = move.width.value;
  const int64_t blocks = std::min(wd::divideUp(indices.size * width, kLeastBlockWords), processors);
  const int64_t owners = std::min(blocks, indices.size);
  const int64_t blockColumns = wd::divideUp(width, blocks / owners);
  const Claims<Index> claims{nullptr, 0, true, false, indices.data, static_cast<uint64_t>(length)};
  work.launchEarly({owners * wd::divideUp(width, blockColumns), kFewThreads}, scatterByOwners<Index, Word>,
                   claims, indices.size, move, owners, blockColumns);
}
