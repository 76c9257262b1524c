// Host conversions of the two 16-bit floats. They round to nearest, ties to even, and are free of
// branches so that loops over them vectorise.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace wd::half {

inline uint32_t bitsOf(float value) {
  uint32_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline float floatOf(uint32_t bits) {
  float value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

inline uint32_t select(bool condition, uint32_t yes, uint32_t no) {
  const uint32_t mask = 0u - condition;
  return (yes & mask) | (no & ~mask);
}

inline float fromFloat16(uint16_t bits) {
  const uint32_t magnitude = bits & 0x7fffu;
  const uint32_t normal = (magnitude << 13) + select(magnitude >= 0x7c00u, 224u << 23, 112u << 23);
  const uint32_t subnormal = bitsOf(static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24f);
  return floatOf(select(magnitude < 0x400u, subnormal, normal) | (uint32_t{bits} & 0x8000u) << 16);
}

inline uint16_t toFloat16(float value) {
  const uint32_t bits = bitsOf(value);
  const uint32_t magnitude = bits & 0x7fffffffu;
  const uint32_t normal = (magnitude - (112u << 23) + 0xfffu + (magnitude >> 13 & 1u)) >> 13;
  // One unit in the last place of 0.5f is the least float16, so the addition does the rounding.
  const uint32_t subnormal = bitsOf(floatOf(magnitude) + 0.5f) - bitsOf(0.5f);
  const uint32_t finite = select(magnitude < 0x38800000u, subnormal, normal);
  const uint32_t special = select(magnitude > 0x7f800000u, 0x7e00u, 0x7c00u);
  return static_cast<uint16_t>(select(magnitude >= 0x47800000u, special, finite) | (bits >> 16 & 0x8000u));
}

inline float fromBfloat16(uint16_t bits) { return floatOf(uint32_t{bits} << 16); }

inline uint16_t toBfloat16(float value) {
  const uint32_t bits = bitsOf(value);
  const uint32_t rounded = (bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
  return static_cast<uint16_t>(select((bits & 0x7fffffffu) > 0x7f800000u, 0x7fc0u, rounded));
}

// Rounds an inexact value to the neighbour with an odd last bit. Rounding that result again, to a
// narrower type, equals rounding the original once.
inline float roundToOdd(double value) {
  const float nearest = static_cast<float>(value);
  const double error = std::fabs(static_cast<double>(nearest)) - std::fabs(value);
  const uint32_t truncated = bitsOf(nearest) - (error > 0);
  return floatOf(truncated | (error > 0) | (error < 0));
}

inline uint16_t toFloat16(double value) { return toFloat16(roundToOdd(value)); }

inline uint16_t toBfloat16(double value) { return toBfloat16(roundToOdd(value)); }

}  // namespace wd::half
