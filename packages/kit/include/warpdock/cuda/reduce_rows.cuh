// Reduces along the last axis. A group of threads takes each segment of each row.
#pragma once

#include <warpdock/cuda/add_pack.cuh>
#include <warpdock/cuda/merge.cuh>
#include <warpdock/cuda/visit.cuh>
#include <warpdock/sum.hpp>

namespace wd::detail {

constexpr int kReduceThreads = 256;

struct RowLayout {
  int64_t segment;  // In elements: a multiple of 16 bytes.
  int64_t splits;
  int group;
};

template <typename T>
RowLayout rowLayout(int64_t rows, int64_t length) {
  constexpr int64_t N = 16 / sizeof(T), kPacksPerThread = 8,
                    kLeastSegment = 2 * kPacksPerThread * kReduceThreads * N;
  constexpr int64_t kMostPartials = 8192;
  const int64_t splits =
      std::max<int64_t>(1, std::min(length / kLeastSegment, kMostPartials / std::max<int64_t>(rows, 1)));
  const int64_t segment =
      std::max<int64_t>(1, divideUp(length, splits * kReduceThreads * N)) * kReduceThreads * N;
  // A thread should have several packs, unless that leaves the card idle. These are constants, so that the
  // order of a sum doesn't depend on the card.
  constexpr int64_t kEnoughThreads = 1 << 17, kFewRows = 2048;
  // Rows that aren't whole packs are read one pack at a time, so they need more threads to keep the memory
  // busy.
  const int64_t packs = length % N == 0 ? kPacksPerThread : kPacksPerThread / 2;
  int group = 1;
  while (group < kWarp && 2 * group * (rows * group < kEnoughThreads ? 1 : packs) * N <= length) group *= 2;
  const bool hasFewRows = rows < kFewRows && length >= (rows < kFewRows / 2 ? kWarp : kReduceThreads) * N;
  if (hasFewRows || length >= kPacksPerThread * kReduceThreads * N) group = kReduceThreads;
  return {segment, std::max<int64_t>(1, divideUp(length, segment)), group};
}

template <typename Reducer>
struct Adder {
  template <typename T>
  __device__ void operator()(T value, int64_t index) const {
    reducer.add(state, widen(value), index);
  }

  const Reducer& reducer;
  typename Reducer::State& state;
};

template <typename Reducer, typename T, int N>
__device__ std::enable_if_t<kAddsGroups<Reducer, T>> visitPack(Adder<Reducer>& adder, const Pack<T, N>& pack,
                                                               int64_t first) {
  addPack(adder.reducer, adder.state, pack, first);
}

// One instruction sums four bytes, where widening each to 64 bits would be slower than the memory. It is no
// member of Sum, which a reducer with an `add` of its own would inherit.
template <typename Reducer, typename T>
__device__
    std::enable_if_t<std::is_integral_v<T> && std::is_same_v<decltype(&Reducer::add), decltype(&Sum<T>::add)>>
    visitPack(Adder<Reducer>& adder, const Pack<T, 16>& pack, int64_t) {
  using Word = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
  const uint4 bytes = bitCast<uint4>(pack);
  Word total = 0;
  for (const Word word : {bytes.x, bytes.y, bytes.z, bytes.w}) total = __dp4a(word, Word{0x01010101}, total);
  adder.state += total;
}

template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kReduceThreads)
    reduceRows(Reducer reducer, Destination<Reducer, Out> to, const T* x, int64_t rows, RowLayout layout) {
  awaitEarlierWork();
  const int lane = threadIdx.x & (layout.group - 1);
  const int64_t task = (int64_t{blockIdx.x} * kReduceThreads + threadIdx.x) >> (__ffs(layout.group) - 1);
  // When the axis is split, there are few tasks.
  const int64_t row =
      layout.splits > 1 ? static_cast<uint32_t>(task) / static_cast<uint32_t>(layout.splits) : task;
  const int64_t split = task - row * layout.splits, begin = split * layout.segment;
  auto state = reducer.start();
  if (row < rows) {
    visitRange<kPacksInFlight<T>>(x + row * to.length, to.length, begin,
                                  std::min(to.length, begin + layout.segment), lane, layout.group,
                                  Adder<Reducer>{reducer, state});
  }
  state = mergeGroup(reducer, state, layout.group);
  if (row < rows && lane == 0) to.put(reducer, row, split, state);
}

}  // namespace wd::detail
