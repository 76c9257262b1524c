// Finds characters in 64 bytes at once.
#pragma once

#include "../team.hpp"

#if !WD_CUDA && defined(__SSE2__)
#include <emmintrin.h>
#endif

struct alignas(16) Block {
  static constexpr int kBytes = 64;

  // The bytes from `first` on, whose address is a multiple of 16. Those outside the text are zeros.
  static DEVICE_FUNCTION Block at(const uint8_t* text, int64_t size, int64_t first) {
    Block block{};
    if (first >= 0 && first + kBytes <= size) {
      memcpy(&block, __builtin_assume_aligned(text + first, 16), kBytes);
    } else {
      // Each word is made apart, since a card keeps an array in registers only if its indices are constants.
      for (int word = 0; word < kBytes / 4; ++word) block.words[word] = wordAt(text, size, first + 4 * word);
    }
    return block;
  }

  static DEVICE_FUNCTION uint32_t wordAt(const uint8_t* text, int64_t size, int64_t first) {
    uint32_t word = 0;
    for (int byte = 0; byte < 4; ++byte) {
      if (first + byte >= 0 && first + byte < size) word |= uint32_t{text[first + byte]} << 8 * byte;
    }
    return word;
  }

  // A bit for each byte that has this value.
  DEVICE_FUNCTION uint64_t where(uint8_t value) const {
    uint64_t mask = 0;
#if !WD_CUDA && defined(__SSE2__)
#pragma GCC unroll 4
    for (int part = 0; part < 4; ++part) {
      const __m128i bytes = _mm_load_si128(reinterpret_cast<const __m128i*>(words) + part);
      mask |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(value))))
              << 16 * part;
    }
#else
    for (int word = 0; word < kBytes / 4; ++word) {
      const uint32_t unlike = words[word] ^ 0x01010101u * value;
      const uint32_t topBits = ~(((unlike & 0x7f7f7f7f) + 0x7f7f7f7f) | unlike) & 0x80808080;
      // The product gathers the four bits at its top.
      mask |= uint64_t{topBits * 0x00204081 >> 28} << 4 * word;
    }
#endif
    return mask;
  }

  uint32_t words[kBytes / 4];
};

DEVICE_FUNCTION int lowestBit(uint64_t mask) {
#ifdef __CUDA_ARCH__
  return __ffsll(mask) - 1;
#else
  return __builtin_ctzll(mask);
#endif
}

DEVICE_FUNCTION uint32_t bitsIn(uint64_t mask) {
#ifdef __CUDA_ARCH__
  return __popcll(mask);
#else
  return __builtin_popcountll(mask);
#endif
}
