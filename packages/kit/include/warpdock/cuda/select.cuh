// One block narrows the range of the k-th item with histograms, until few enough lie below its end to sort
// in shared memory.
#pragma once

#include <warpdock/cuda/bitonic.cuh>
#include <warpdock/cuda/merge.cuh>

namespace wd {

// The greatest k, and the greatest block, of `selectLeast`.
constexpr int kMostSelected = 2048;
constexpr int kSelectThreads = 1024;

namespace detail {

constexpr int kBinsPerThread = 4;
constexpr int kItemsInFlight = 8;

// Somewhat more than k, so that one histogram is usually enough.
WD_FUNCTION int selectCapacity(int k) { return powerOfTwoFrom(k + k / 2 + 16, kWarp, kMostSelected); }

template <typename Item>
__device__ int bitWidth(Item value) {
  if constexpr (sizeof(Item) > 8) {
    if (value >> 64) return 128 - __clzll(static_cast<uint64_t>(value >> 64));
  }
  return 64 - __clzll(static_cast<uint64_t>(value));
}

// A thread's share of the items. Its first few stay in registers, and any others are asked for in each pass.
template <typename Item, typename ItemAt>
class Share {
 public:
  __device__ Share(int count, const ItemAt& itemAt) : count_(count), itemAt_(itemAt) {
    load(held_, threadIdx.x);
  }

  template <typename Visit>
  __device__ void visit(Visit use) const {
    visitBatch(held_, use);
#pragma unroll 1
    for (int first = threadIdx.x; (first += kItemsInFlight * blockDim.x) < count_;) {
      Batch batch;
      load(batch, first);
      visitBatch(batch, use);
    }
  }

 private:
  using Batch = Item[kItemsInFlight];

  __device__ void load(Batch& batch, int first) const {
#pragma unroll
    for (Item& item : batch) item = kNoItem<Item>;
    if (first >= count_) return;
#pragma unroll
    for (int i = 0; i < kItemsInFlight; ++i) {
      // With no branch around them, the loads overlap.
      const int index = first + i * blockDim.x;
      const Item item = itemAt_(min(index, count_ - 1));
      if (index < count_) batch[i] = item;
    }
  }

  template <typename Visit>
  static __device__ void visitBatch(const Batch& batch, Visit use) {
#pragma unroll
    for (const Item item : batch) {
      if (item != kNoItem<Item>) use(item);
    }
  }

  int count_;
  const ItemAt& itemAt_;
  Batch held_;
};

template <typename Item>
struct Span {
  static __device__ Span start() { return {kNoItem<Item>, 0}; }
  static __device__ Span merge(Span a, Span b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

  Item low, high;
};

template <typename Item, typename ItemAt>
__device__ Span<Item> spanOf(const Share<Item, ItemAt>& share) {
  __shared__ Span<Item> whole;
  auto span = Span<Item>::start();
  share.visit([&](Item item) { span = span.merge(span, {item, item}); });
  span = mergeGroup(span, span, blockDim.x);
  if (threadIdx.x == 0) whole = span;
  __syncthreads();
  return whole;
}

struct Bin {
  int index;  // -1 if there are too few items.
  int before, within;
};

// The bin in which the count reaches `wanted`.
inline __device__ Bin binReaching(const int* bins, int wanted) {
  __shared__ int warpTotals[kWarp];
  __shared__ Bin found;
  const int lane = threadIdx.x % kWarp, first = threadIdx.x * kBinsPerThread;
  int own = 0;
  for (int i = 0; i < kBinsPerThread; ++i) own += bins[first + i];
  int before = sumOfEarlierLanes(own);
  if (lane == kWarp - 1) warpTotals[threadIdx.x / kWarp] = before + own;
  if (threadIdx.x == 0) found.index = -1;
  __syncthreads();
  before += sumOfLanes(lane < threadIdx.x / kWarp ? warpTotals[lane] : 0);
  for (int i = first; i < first + kBinsPerThread; before += bins[i++]) {
    if (before < wanted && before + bins[i] >= wanted) found = {i, before, bins[i]};
  }
  __syncthreads();
  return found;
}

// A limit that at least k items are within, if there are so many, and at most `capacity`.
template <typename Item, typename ItemAt>
__device__ Item limitFor(const Share<Item, ItemAt>& share, int k, int capacity, int* bins) {
  const int binCount = kBinsPerThread * blockDim.x;
  Span<Item> span = spanOf(share);
  for (int below = 0; span.low < span.high;) {
    const int shift = max(0, bitWidth(span.high - span.low) - (__ffs(binCount) - 1));
    for (int i = threadIdx.x; i < binCount; i += blockDim.x) bins[i] = 0;
    __syncthreads();
    share.visit([&](Item item) {
      if (item >= span.low && item <= span.high)
        atomicAdd(&bins[static_cast<int>((item - span.low) >> shift)], 1);
    });
    __syncthreads();
    const Bin bin = binReaching(bins, k - below);
    if (bin.index < 0) break;
    span.low += static_cast<Item>(bin.index) << shift;
    span.high = span.low + std::min(span.high - span.low, (Item{1} << shift) - 1);
    below += bin.before;
    if (below + bin.within <= capacity) break;
  }
  return span.high;
}

}  // namespace detail

// For a kernel whose every block calls `selectLeast` once, on at most `count` items.
template <typename Item>
Grid selectGrid(int64_t blocks, int64_t count, int k) {
  using namespace detail;
  const int capacity = selectCapacity(k);
  // With enough blocks to fill the card, small ones hide each other's barriers.
  const bool isFull = blocks >= 512;
  const int threads =
      powerOfTwoFrom(std::max<int64_t>(count / kItemsInFlight, capacity / (isFull ? kHeldItems : 2)), kWarp,
                     isFull ? kMostSelected / kHeldItems : kSelectThreads);
  return {blocks, threads, std::max(capacity * sizeof(Item), kBinsPerThread * threads * sizeof(int))};
}

// The k least of itemAt(0) to itemAt(count - 1), in shared memory. Each is asked for a few times.
template <typename Item, typename ItemAt>
__device__ const Item* selectLeast(int count, int k, ItemAt itemAt) {
  using namespace detail;
  extern __shared__ uint4 selectMemory[];
  __shared__ int taken;
  Item* const items = reinterpret_cast<Item*>(selectMemory);
  const int capacity = selectCapacity(k);
  const Share<Item, ItemAt> share(count, itemAt);
  const Item limit =
      count > capacity ? limitFor(share, k, capacity, reinterpret_cast<int*>(selectMemory)) : kNoItem<Item>;
  for (int i = threadIdx.x; i < capacity; i += blockDim.x) items[i] = kNoItem<Item>;
  if (threadIdx.x == 0) taken = 0;
  __syncthreads();
  share.visit([&](Item item) {
    if (item <= limit) items[atomicAdd(&taken, 1)] = item;
  });
  __syncthreads();
  bitonicSort(items, powerOfTwoFrom(taken, 1, capacity));
  return items;
}

}  // namespace wd
