// Reduces along the last axis. A group of threads takes each segment of each row.
#pragma once

#include <warpdock/cuda/map.cuh>
#include <warpdock/cuda/merge.cuh>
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
  int group = 1;
  while (group < kWarp && 2 * group * kPacksPerThread * N <= length) group *= 2;
  const bool hasFewRows = rows < 1024 && length >= kWarp * N;
  if (hasFewRows || length >= kPacksPerThread * kReduceThreads * N) group = kReduceThreads;
  return {segment, std::max<int64_t>(1, divideUp(length, segment)), group};
}

template <typename T>
constexpr int kPacksInFlight = sizeof(T) < 4 ? 4 : 8;

template <typename Reducer, typename T>
struct Adder {
  __device__ void operator()(T value, int64_t index) const { reducer.add(state, widen(value), index); }

  // One instruction sums four bytes, where widening each to 64 bits would be slower than the memory.
  __device__ void addAll(uint4 bytes) const {
    using Word = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
    Word total = 0;
    for (const Word word : {bytes.x, bytes.y, bytes.z, bytes.w})
      total = __dp4a(word, Word{0x01010101}, total);
    state += total;
  }

  const Reducer& reducer;
  typename Reducer::State& state;
};

// Only for a reducer whose `add` is Sum's own.
template <typename Visit, typename = void>
constexpr bool kAddsBytes = false;
template <typename Reducer, typename T>
constexpr bool kAddsBytes<Adder<Reducer, T>,
                          std::enable_if_t<std::is_same_v<decltype(&Reducer::add), decltype(&Sum<T>::add)>>> =
    std::is_integral_v<T> && sizeof(T) == 1;

// Calls visit(element, index) for thread `lane` of `lanes`. Who gets what depends only on the indices, not
// on how the row is aligned.
template <int kInFlight, typename T, typename Visit>
__device__ void visitRange(const T* row, int64_t length, int64_t begin, int64_t end, int64_t lane,
                           int64_t lanes, Visit visit) {
  constexpr int N = 16 / sizeof(T);
  using P = Pack<T, N>;
  const auto visitPack = [&](const P& pack, int64_t first) {
    if constexpr (kAddsBytes<Visit>) {
      visit.addAll(bitCast<uint4>(pack));
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) visit(pack.elements[i], first + i);
    }
  };
  const int64_t stride = lanes * N;
  int64_t first = begin + lane * N;
  if (P::misalignmentOf(row) == 0) {
#pragma unroll 1
    for (; first + (kInFlight - 1) * stride + N <= end; first += kInFlight * stride) {
      typename P::Bits bits[kInFlight];
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) bits[k] = P::loadBits(row + first + k * stride);
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) visitPack(bitCast<P>(bits[k]), first + k * stride);
    }
  }
#pragma unroll 1
  for (; first + N <= end; first += stride) visitPack(fetchAt<N>(row, length, first).pack(), first);
#pragma unroll 1
  for (; first < end; ++first) visit(row[first], first);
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
                                  Adder<Reducer, T>{reducer, state});
  }
  state = mergeGroup(reducer, state, layout.group);
  if (row < rows && lane == 0) to.put(reducer, row, split, state);
}

}  // namespace wd::detail
