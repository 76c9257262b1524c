// Reading bytes that come from a file, and so can't be trusted.
#pragma once

#include "team.hpp"

// At any alignment.
template <typename T>
DEVICE_FUNCTION T load(const uint8_t* from) {
  if (WD_CUDA && reinterpret_cast<uintptr_t>(from) % sizeof(T) == 0) return *reinterpret_cast<const T*>(from);
  T value;
  memcpy(&value, from, sizeof value);
  return value;
}

DEVICE_FUNCTION uint64_t loadLittleEndian(const uint8_t* from, int count) {
  uint64_t value = 0;
  for (int byte = 0; byte < count; ++byte) value |= uint64_t{from[byte]} << 8 * byte;
  return value;
}

// At least five bytes from `at` on, of which those past `size` are zeros. A card reads unaligned memory a
// byte at a time, and so takes the two aligned words around them.
DEVICE_FUNCTION uint64_t loadFive(const uint8_t* data, uint32_t at, uint32_t size) {
  if (size - at < 8 || (kLanes > 1 && at < 3)) return loadLittleEndian(data + at, std::min(size - at, 5u));
  if constexpr (kLanes == 1) return load<uint64_t>(data + at);
  const uint32_t shift = reinterpret_cast<uintptr_t>(data + at) % 4;
  const auto* const words = reinterpret_cast<const uint32_t*>(data + at - shift);
  return (uint64_t{words[1]} << 32 | words[0]) >> 8 * shift;
}

// The lanes of a warp share the work.
DEVICE_FUNCTION void copyByWarp(uint8_t* to, const uint8_t* from, uint32_t count) {
  if constexpr (kLanes == 1) {
    memcpy(to, from, count);
  } else {
    constexpr uint32_t kInFlight = 8;
    uint32_t at = lane();
    for (; at + (kInFlight - 1) * kLanes < count; at += kInFlight * kLanes) {
      uint8_t loaded[kInFlight];
      for (uint32_t i = 0; i < kInFlight; ++i) loaded[i] = from[at + i * kLanes];
      for (uint32_t i = 0; i < kInFlight; ++i) to[at + i * kLanes] = loaded[i];
    }
    for (; at < count; at += kLanes) to[at] = from[at];
  }
}

// A read past the end gives zeros, and marks the reader as failed.
struct ByteReader {
  DEVICE_FUNCTION uint32_t left() const { return size - at; }

  DEVICE_FUNCTION uint8_t byte() {
    if (at < size) return data[at++];
    hasFailed = true;
    return 0;
  }

  // Gives the bytes that it passes, which may be used only if it hasn't failed.
  DEVICE_FUNCTION const uint8_t* skip(uint64_t count) {
    const uint8_t* const first = data + at;
    hasFailed |= count > left();
    at = count > left() ? size : at + count;
    return first;
  }

  DEVICE_FUNCTION ByteReader take(uint64_t count) {
    const uint8_t* const first = skip(count);
    return {first, hasFailed ? 0 : static_cast<uint32_t>(count), 0, hasFailed};
  }

  DEVICE_FUNCTION uint32_t littleEndian(int count) {
    const uint8_t* const first = skip(count);
    return hasFailed ? 0 : loadLittleEndian(first, count);
  }

  DEVICE_FUNCTION uint64_t varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t next = byte();
      value |= uint64_t{next & 0x7fu} << shift;
      if (next < 0x80) return value;
    }
    hasFailed = true;
    return 0;
  }

  DEVICE_FUNCTION int64_t zigzag() {
    const uint64_t value = varint();
    return static_cast<int64_t>(value >> 1 ^ (0 - (value & 1)));
  }

  const uint8_t* data;
  uint32_t size;
  uint32_t at = 0;
  bool hasFailed = false;
};

// Up to 32 bits from the bit `position` on. Those past the end are zeros.
DEVICE_FUNCTION uint32_t bitsAt(const uint8_t* data, uint32_t size, uint64_t position, int width) {
  const uint64_t at = position >> 3;
  const uint64_t word = at < size ? loadFive(data, at, size) : 0;
  return word >> (position & 7) & ((uint64_t{1} << width) - 1);
}
