// Loads a pack of a Strided input. An offset is index × step, plus a jump for each time that an axis has run
// out. Those terms don't depend on each other, and for most arrays they fit in 32 bits, which takes a third
// of the instructions.
#pragma once

#include <warpdock/cuda/fetch.cuh>

namespace wd::detail {

template <typename T>
struct Jumping {
  // The result has `count` elements, in packs of `packLength` after the first `head`.
  Jumping(const Strided<T>& source, int64_t count, int64_t head, int packLength)
      : data(source.data),
        size(source.size),
        first(source.first),
        step(source.strides.axes[0].stride),
        value(source.value),
        termCount(source.strides.rank - 1),
        isSmall(std::max(size, count) < INT32_MAX) {
    const auto isAligned = [&](int64_t elements) { return step == 0 || elements % packLength == 0; };
    isRegular = isSmall && termCount <= 2 && (step == 0 || step == 1) && head % packLength == 0 &&
                isAligned(reinterpret_cast<uintptr_t>(data) / sizeof(T) + first);
    int64_t period = 1;
    for (int axis = 0; axis < termCount; ++axis) {
      const auto& [length, stride] = source.strides.axes[axis];
      period *= length.value;
      terms[axis] = {Divisor(period), source.strides.axes[axis + 1].stride - length.value * stride};
      isRegular &= period % packLength == 0 && isAligned(terms[axis].jump);
    }
    if constexpr (sizeof(T) == 1) {
      if (!isSmall || termCount != 1 || step != 0 || terms[0].jump != 1 || (period == 2 && head % 2 != 0))
        return;
      for (int at = 0; at < 32; ++at)
        columnPattern[at / 16] |= at / std::min<uint64_t>(period, 16) << at % 16 * 4;
    }
  }

  // Of N neighbouring indices. Index is unsigned, so terms that wrap still add up to the right offset.
  template <typename Index, int N>
  __device__ void findOffsets(Index (&offsets)[N], Index index) const {
#pragma unroll
    for (int i = 0; i < N; ++i)
      offsets[i] = static_cast<Index>(first) + (index + i) * static_cast<Index>(step);
#pragma unroll 1
    for (int term = 0; term < termCount; ++term) {
#pragma unroll
      for (int i = 0; i < N; ++i)
        offsets[i] += quotientOf(term, index + i) * static_cast<Index>(terms[term].jump);
    }
  }

  // The offset of the first of N indices, or -1 if an axis runs out among them.
  template <int N, typename Index>
  __device__ int64_t findRun(Index index) const {
    Index offset[1];
    findOffsets(offset, index);
    return termCount == 0 || quotientOf(0, index) == quotientOf(0, index + N - 1)
               ? static_cast<int64_t>(offset[0])
               : -1;
  }

  __device__ uint32_t quotientOf(int term, uint32_t index) const {
    return terms[term].period.quotientOfSmall(index);
  }
  __device__ uint64_t quotientOf(int term, uint64_t index) const {
    return terms[term].period.quotientOf(index);
  }

  const T* data;
  int64_t size, first, step;
  T value;
  int termCount;
  bool isSmall;
  bool isRegular;  // Every pack is one element repeated, or one aligned load.
  // Only for a column of bytes that is repeated along the rows: the row of each of the first 32 indices, in
  // four bits. Longer rows count as having 16 elements.
  uint64_t columnPattern[2] = {};
  struct {
    Divisor period;
    int64_t jump = 0;
  } terms[Strides::kMostAxes - 1];
};

template <typename Source>
const Source& onCard(const Source& source, int64_t, int64_t, int) {
  return source;
}

// Not inlined, to keep builds short.
template <typename T>
__attribute__((noinline)) Jumping<T> onCard(const Strided<T>& source, int64_t count, int64_t head,
                                            int packLength) {
  return {source, count, head, packLength};
}

template <typename T>
__device__ T elementAt(const Jumping<T>& source, int64_t index) {
  if (!source.data) return source.value;
  uint64_t offset[1];
  source.template findOffsets<uint64_t>(offset, index);
  return source.data[offset[0]];
}

// Sixteen indices lie in at most eight rows, so one load and four permutations of bytes replace sixteen
// loads.
template <typename T>
__device__ uint4 fetchColumn(const Jumping<T>& source, uint32_t first) {
  const uint32_t row = source.quotientOf(0, first), width = source.terms[0].period.value;
  const int shift = 4 * max(0, static_cast<int>(first - row * width + min(width, 16u) - width));
  const uint64_t rows = (__uint128_t{source.columnPattern[1]} << 64 | source.columnPattern[0]) >> shift;
  const uint2 bytes = bitCast<uint2>(fetchAt<8>(source.data, source.size, source.first + row).pack());
  const auto word = [&](int index) { return __byte_perm(bytes.x, bytes.y, rows >> 16 * index); };
  return {word(0), word(1), word(2), word(3)};
}

template <int N, bool, typename T>
__device__ Fetched<T, N, true> fetch(const Jumping<T>& source, int64_t first) {
  using P = Pack<T, N>;
  using Bits = typename P::Bits;
  if (!source.data) return {bitCast<Bits>(P::filledWith(source.value))};
  if (source.isRegular) {
    const uint32_t index = first;
    uint32_t offset = source.first + (source.step ? index : 0);
#pragma unroll
    for (int term = 0; term < 2; ++term)
      offset += source.quotientOf(term, index) * static_cast<uint32_t>(source.terms[term].jump);
    return {source.step ? P::loadBits(source.data + offset)
                        : bitCast<Bits>(P::filledWith(source.data[offset]))};
  }
  if constexpr (N == 16) {
    if (source.columnPattern[1] != 0) return {fetchColumn(source, first)};
  }
  const int64_t run = source.isSmall ? source.template findRun<N, uint32_t>(first)
                                     : source.template findRun<N, uint64_t>(first);
  if (run >= 0 && source.step == 1) return fetchAt<N>(source.data, source.size, run);
  if (run >= 0 && source.step == 0) return {bitCast<Bits>(P::filledWith(source.data[run]))};
  P pack{};
  if (source.isSmall) {
    uint32_t offsets[N];
    source.template findOffsets<uint32_t>(offsets, first);
#pragma unroll
    for (int i = 0; i < N; ++i) pack.elements[i] = source.data[offsets[i]];
  } else {
#pragma unroll 1
    for (int i = 0; i < N; ++i) pack.shiftIn(elementAt(source, first + i));
  }
  return {bitCast<Bits>(pack)};
}

}  // namespace wd::detail
