// Loads a pack of an elementwise loop's input. One that isn't aligned is loaded as two, and shifted in
// registers.
#pragma once

#include <warpdock/cuda/pack.cuh>
#include <warpdock/source.hpp>

namespace wd::detail {

// Loaded but not yet shifted, so that the loads of all inputs are in flight before any is waited for.
template <typename T, int N, bool kMayShift>
struct Fetched {
  using Bits = typename Pack<T, N>::Bits;

  __device__ Pack<T, N> pack() const {
    if constexpr (kMayShift && N > 1) {
      return Pack<T, N>::between(low, high, shift);
    } else {
      return bitCast<Pack<T, N>>(low);
    }
  }

  Bits low;
  Bits high{};
  int shift = 0;
};

template <typename T>
__device__ int64_t positionIn(const Source<T>& source, int64_t index) {
  if (index < source.size) return index;
  // 64-bit division takes several times as long.
  if (index <= UINT32_MAX) return static_cast<uint32_t>(index) % static_cast<uint32_t>(source.size);
  return index % source.size;
}

template <typename T>
__device__ T elementAt(const Constant<T>& constant, int64_t) {
  return constant.value;
}

template <typename T>
__device__ T elementAt(const Source<T>& source, int64_t index) {
  return source.data ? source.data[positionIn(source, index)] : source.value;
}

template <int N, bool kAligned, typename T>
__device__ Fetched<T, N, false> fetch(const Constant<T>& constant, int64_t) {
  return {bitCast<typename Pack<T, N>::Bits>(Pack<T, N>::filledWith(constant.value))};
}

// The N elements from `position`, at any alignment. Past the array's end they go on from its start.
template <int N, typename T>
__device__ Fetched<T, N, true> fetchAt(const T* data, int64_t size, int64_t position) {
  using P = Pack<T, N>;
  const int shift = P::misalignmentOf(data + position);
  const int64_t start = position - shift / static_cast<int>(sizeof(T));
  if (start >= 0 && start + (shift ? 2 * N : N) <= size) {
    return {P::loadBits(data + start), shift ? P::loadBits(data + start + N) : typename P::Bits{}, shift};
  }
  // At the ends of the array, where an aligned load would reach outside it.
  P pack;
#pragma unroll
  for (T& element : pack.elements) {
    element = data[position];
    if (++position == size) position = 0;
  }
  return {bitCast<typename P::Bits>(pack)};
}

template <int N, bool kAligned, typename T>
__device__ Fetched<T, N, !kAligned> fetch(const Source<T>& source, int64_t first) {
  using P = Pack<T, N>;
  if (!source.data) return {bitCast<typename P::Bits>(P::filledWith(source.value))};
  if constexpr (kAligned) {
    return {P::loadBits(source.data + first)};
  } else {
    if (source.size == 1) return {bitCast<typename P::Bits>(P::filledWith(*source.data))};
    return fetchAt<N>(source.data, source.size, positionIn(source, first));
  }
}

}  // namespace wd::detail
