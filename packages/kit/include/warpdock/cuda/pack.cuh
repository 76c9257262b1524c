// Several elements that move in one memory access.
#pragma once

#include <warpdock/bits.hpp>

namespace wd::detail {

template <int kBytes>
using Word = std::conditional_t<
    kBytes == 16, uint4,
    std::conditional_t<
        kBytes == 8, uint2,
        std::conditional_t<kBytes == 4, uint32_t, std::conditional_t<kBytes == 2, uint16_t, uint8_t>>>>;

template <typename T, int N>
struct Pack {
  static constexpr int kBytes = sizeof(T) * N;
  using Bits = Word<kBytes>;

  static __host__ __device__ int misalignmentOf(const T* address) {
    return reinterpret_cast<uintptr_t>(address) % kBytes;
  }
  static __device__ Bits loadBits(const T* aligned) { return *reinterpret_cast<const Bits*>(aligned); }
  static __device__ Pack load(const T* aligned) { return bitCast<Pack>(loadBits(aligned)); }
  static __device__ Pack filledWith(T value) {
    Pack pack;
#pragma unroll
    for (T& element : pack.elements) element = value;
    return pack;
  }
  // The compiler splits a plain assignment into a store for each element, which can halve the speed.
  __device__ void store(T* aligned) const { __stwb(reinterpret_cast<Bits*>(aligned), bitCast<Bits>(*this)); }

  // Drops the first element and appends one. A loop can fill a pack so without an index, which would move it
  // to local memory.
  __device__ void shiftIn(T last) {
#pragma unroll
    for (int i = 0; i + 1 < N; ++i) elements[i] = elements[i + 1];
    elements[N - 1] = last;
  }

  // The pack that starts `shift` bytes into `low` and goes on into `high`.
  static __device__ Pack between(Bits low, Bits high, int shift) {
    if constexpr (kBytes <= 4) {
      return bitCast<Pack>(static_cast<Bits>((uint64_t{high} << 8 * kBytes | low) >> 8 * shift));
    } else {
      constexpr int kWords = kBytes / 4;
      uint32_t words[2 * kWords];
      memcpy(words, &low, kBytes);
      memcpy(words + kWords, &high, kBytes);
      // Selects, because indexing by a run-time value would move the words to local memory.
#pragma unroll
      for (int step = kWords / 2; step > 0; step /= 2) {
#pragma unroll
        for (int i = 0; i < kWords + step; ++i) words[i] = shift & 4 * step ? words[i + step] : words[i];
      }
      if constexpr (sizeof(T) < 4) {
#pragma unroll
        for (int i = 0; i < kWords; ++i) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift);
      }
      Pack pack;
      memcpy(&pack, words, kBytes);
      return pack;
    }
  }

  T elements[N];
};

}  // namespace wd::detail
