// Counts every byte of the keys in one pass, and decides from that which passes the sort needs.
#pragma once

#include "dictionary.cuh"

constexpr int kDigits = 256, kCountThreads = 512, kCountItems = 8, kCountTile = kCountThreads * kCountItems;

// It starts as zeros.
struct SortPlan {
  static constexpr int kSkipped = -1;

  uint32_t starts[8][kDigits];  // By pass: each digit's count at first, and then its first place.
  int targets[8];               // By pass: which of the two buffers it writes. The last writes buffer 0.
  uint32_t tickets[8];          // By pass: the tiles that blocks have taken.
  bool hasCodes;                // Whether the dictionary's codes are sorted in place of the keys.
  bool isUnsorted;              // Whether there are so few keys that no pass runs.
};

template <typename Key>
struct Unsorted {
  Column column;
  KeyOrder<Key> order;
  int64_t rows;
  Dictionary<Key>* dictionary;  // Null if none is tried.
  uint16_t* codes;  // Each row's slot in it, which `countDigits` replaces by its code if they are sorted.
  uint32_t mostUnsorted;
};

// For a block's first kDigits threads: the sum of the values before this thread's. All threads must call it.
inline __device__ uint32_t sumOfEarlierDigits(uint32_t value) {
  __shared__ uint32_t ofWarps[kDigits / wd::kWarp];
  const int warp = threadIdx.x / wd::kWarp;
  uint32_t before = wd::sumOfEarlierLanes(value);
  if (threadIdx.x < kDigits && threadIdx.x % wd::kWarp == wd::kWarp - 1) ofWarps[warp] = before + value;
  __syncthreads();
#pragma unroll
  for (int other = 0; other < kDigits / wd::kWarp - 1; ++other) before += other < warp ? ofWarps[other] : 0;
  return before;
}

template <typename Key>
__global__ void __launch_bounds__(kCountThreads) countDigits(SortPlan* plan, Unsorted<Key> input) {
  wd::awaitEarlierWork();
  if (input.dictionary && input.dictionary->count <= input.mostUnsorted) {
    if (blockIdx.x == 0 && threadIdx.x == 0) plan->isUnsorted = true;
    return;
  }
  __shared__ uint32_t counts[sizeof(Key) * kDigits];
  for (int i = threadIdx.x; i < sizeof(Key) * kDigits; i += kCountThreads) counts[i] = 0;
  __syncthreads();
  const bool hasCodes = input.dictionary && !input.dictionary->isFull();
  const Column column = hasCodes ? Column{input.codes, 2} : input.column;
  const int64_t stride = int64_t{gridDim.x} * kCountTile;
  for (int64_t first = int64_t{blockIdx.x} * kCountTile + threadIdx.x; first < input.rows; first += stride) {
    Key keys[kCountItems];
    loadColumn<kCountThreads>(keys, column, first, input.rows);
#pragma unroll
    for (Key& key : keys) key = hasCodes ? input.dictionary->codeOfSlot[key] : input.order.keyOf(key);
    const int left = std::min<int64_t>(input.rows - first, kCountTile);
#pragma unroll
    for (int i = 0; i < kCountItems; ++i) {
      if (i * kCountThreads >= left) break;
      if (hasCodes) input.codes[first + i * kCountThreads] = keys[i];
#pragma unroll
      for (int byte = 0; byte < sizeof(Key); ++byte) {
        if (byte < column.bytes) atomicAdd(&counts[byte * kDigits + (keys[i] >> 8 * byte) % kDigits], 1u);
      }
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < sizeof(Key) * kDigits; i += kCountThreads) {
    if (counts[i] > 0) atomicAdd(&plan->starts[i / kDigits][i % kDigits], counts[i]);
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) plan->hasCodes = hasCodes;
}

template <typename Key>
void launchCount(const wd::Workspace& work, SortPlan* plan, const Unsorted<Key>& input) {
  const int64_t blocks = blocksFor(work.call(), wd::divideUp(input.rows, kCountTile), kCountThreads);
  work.launchEarly({blocks, kCountThreads}, countDigits<Key>, plan, input);
}

// A pass is skipped if all keys have the same digit in it. The first always runs, since it also copies the
// input.
static __global__ void __launch_bounds__(kDigits) planPasses(SortPlan* plan, int passes) {
  wd::awaitEarlierWork();
  int target = 1;
  for (int pass = passes - 1; pass >= 0; --pass) {
    const uint32_t count = plan->starts[pass][threadIdx.x];
    plan->starts[pass][threadIdx.x] = sumOfEarlierDigits(count);
    const bool runs = __syncthreads_count(count > 0) > 1 || (pass == 0 && !plan->isUnsorted);
    target ^= runs;
    if (threadIdx.x == 0) plan->targets[pass] = runs ? target : SortPlan::kSkipped;
  }
}
