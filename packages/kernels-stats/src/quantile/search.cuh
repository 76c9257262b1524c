// Finds the keys at several ranks, a byte at a time from the highest. Each pass counts the next byte of the
// elements that match a rank's key so far, and then picks the byte in which that rank falls.
#pragma once

#include <warpdock/lanes.hpp>
#include <warpdock/visit.hpp>

#include "lanes.hpp"

constexpr int kDigits = 256;

// The quantiles that are searched for together. Each has two targets: the rank below it, and the one above.
struct Batch {
  static constexpr int kMost = 16;

  WD_FUNCTION int targets() const { return 2 * count; }
  // A row of digits for each target, and then the number of NaNs.
  WD_FUNCTION int counters() const { return targets() * kDigits + 1; }

  double q[kMost];
  int first, count;
};

template <typename Key>
struct Search {
  Key prefixes[2 * Batch::kMost];   // The bytes found so far.
  int64_t ranks[2 * Batch::kMost];  // Among the elements with that prefix.
  int rows[2 * Batch::kMost];       // Targets with one prefix share the counters of the first of them.
  int64_t numbers;
};

// For the whole block. It counts the elements of a lane from `begin` to `end`, into shared memory.
template <typename T, typename Out, typename Key>
__device__ void countDigits(const Lanes<T, Out>& lanes, int64_t lane, int64_t begin, int64_t end,
                            const Batch& batch, const Search<Key>& search, int pass, uint32_t* counters) {
  // By the last byte of their prefix, so that most elements are ruled out by one look.
  __shared__ uint32_t targetsOf[kDigits];
  for (int i = threadIdx.x; i < batch.counters(); i += blockDim.x) counters[i] = 0;
  for (int i = threadIdx.x; i < kDigits; i += blockDim.x) targetsOf[i] = 0;
  __syncthreads();
  const int shift = 8 * (sizeof(T) - 1 - pass);
  const auto visit = [&](auto use) {
    wd::visitPart(lanes.data + lane * lanes.length, lanes.length, begin, end, threadIdx.x, blockDim.x, use);
  };
  if (pass == 0) {
    uint32_t nans = 0;
    visit([&](T value, int64_t) {
      nans += lanes.isNaN(value);
      atomicAdd(&counters[lanes.keyOf(value) >> 8 * (sizeof(T) - 1)], 1u);
    });
    if (nans > 0) atomicAdd(&counters[batch.counters() - 1], nans);
  } else if constexpr (sizeof(T) > 1) {
    if (threadIdx.x < batch.targets() && search.rows[threadIdx.x] == threadIdx.x)
      atomicOr(&targetsOf[search.prefixes[threadIdx.x] % kDigits], 1u << threadIdx.x);
    __syncthreads();
    visit([&](T value, int64_t) {
      const Key known = lanes.keyOf(value) >> shift, prefix = known >> 8;
#pragma unroll 1
      for (uint32_t targets = targetsOf[prefix % kDigits]; targets; targets &= targets - 1) {
        const int target = __ffs(targets) - 1;
        if (search.prefixes[target] == prefix) atomicAdd(&counters[target * kDigits + known % kDigits], 1u);
      }
    });
  }
  __syncthreads();
}

// For the whole block. A warp takes each target. After the last pass it stores the quantiles.
template <typename T, typename Out, typename Key, typename Count>
__device__ void pickDigits(const Lanes<T, Out>& lanes, int64_t lane, const Batch& batch, Search<Key>& search,
                           int pass, const Count* counters) {
  constexpr int kShare = kDigits / wd::kWarp;
  const int thread = threadIdx.x, member = thread % wd::kWarp;
  if (pass == 0 && thread < batch.targets()) {
    const int64_t numbers = lanes.length - counters[batch.counters() - 1];
    if (thread == 0) search.numbers = numbers;
    search.ranks[thread] = lanes.rankOf(batch.q[thread / 2], numbers, thread % 2);
    search.prefixes[thread] = 0;
    search.rows[thread] = 0;
  }
  __syncthreads();
  for (int target = thread / wd::kWarp; target < batch.targets(); target += blockDim.x / wd::kWarp) {
    const Count* const own = counters + search.rows[target] * kDigits + member * kShare;
    const Count rank = search.ranks[target];
    Count counts[kShare], total = 0;
#pragma unroll
    for (int i = 0; i < kShare; ++i) total += counts[i] = own[i];
    Count before = wd::sumOfEarlierLanes(total);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kShare; before += counts[i++]) {
      if (rank < before || rank >= before + counts[i]) continue;
      search.prefixes[target] = search.prefixes[target] << 8 | (member * kShare + i);
      search.ranks[target] = rank - before;
    }
  }
  __syncthreads();
  if (thread < batch.targets()) {
    int row = 0;
    while (search.prefixes[row] != search.prefixes[thread]) ++row;
    search.rows[thread] = row;
  }
  if (pass == sizeof(T) - 1 && thread < batch.count) {
    lanes.put(lane, batch.first + thread, batch.q[thread], search.numbers, search.prefixes[2 * thread],
              search.prefixes[2 * thread + 1]);
  }
}
