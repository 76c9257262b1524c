// From random bits to uniform and normal numbers.
#pragma once

#include <warpdock/types.hpp>

WD_FUNCTION float fraction(uint32_t word) { return static_cast<int32_t>(word >> 8) * 0x1p-24f; }

WD_FUNCTION double fraction(uint32_t high, uint32_t low) {
  return static_cast<int64_t>(uint64_t{high} << 21 | low >> 11) * 0x1p-53;
}

template <typename T>
WD_FUNCTION void boxMuller(double aboveZero, double turns, T* pair) {
  const double radius = std::sqrt(-2 * std::log(aboveZero));
#ifdef __CUDA_ARCH__
  double sine, cosine;
  sincospi(2 * turns, &sine, &cosine);
#else
  const double sine = std::sin(2 * M_PI * turns), cosine = std::cos(2 * M_PI * turns);
#endif
  pair[0] = static_cast<T>(radius * cosine);
  pair[1] = static_cast<T>(radius * sine);
}

#if WD_CUDA
// The arguments' ranges are known, so these two do without the library's special cases.

// sqrt(-2 log x), for a normal x in (0, 1].
__device__ __forceinline__ float radiusOf(float x) {
  // As 2^exponent × (1 + f), with 1 + f within a factor of √2 of 1; then the series of atanh(s).
  const int32_t bits = __float_as_int(x), exponent = (bits - 0x3f3504f3) >> 23;
  const float f = __int_as_float(bits - exponent * (1 << 23)) - 1;
  float s;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(s) : "f"(2 + f));
  s *= f;
  const float z = s * s, series = 2.f / 3 + z * (2.f / 5 + z * (2.f / 7 + z * (2.f / 9)));
  float radius = -2 * (exponent * static_cast<float>(M_LN2) + (f - s * (f - z * series)));
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(radius));
  return radius;
}

// The cosine and sine of fraction(word) turns, by Taylor series around the nearest quarter turn.
__device__ __forceinline__ float2 directionOf(uint32_t word) {
  const uint32_t quarters = word + (1u << 29);  // In the top two bits.
  const float x = static_cast<int32_t>((word & ~0xffu) << 2) * static_cast<float>(M_PI_2 * 0x1p-32),
              z = x * x;
  const float sine = x + x * z * (-1.f / 6 + z * (1.f / 120 + z * (-1.f / 5040 + z * (1.f / 362880))));
  const float cosine = 1 + z * (-1.f / 2 + z * (1.f / 24 + z * (-1.f / 720 + z * (1.f / 40320))));
  const float2 turned = quarters & 1u << 30 ? float2{-sine, cosine} : float2{cosine, sine};
  const uint32_t sign = quarters & 1u << 31;
  return {__uint_as_float(__float_as_uint(turned.x) ^ sign),
          __uint_as_float(__float_as_uint(turned.y) ^ sign)};
}
#endif

// All 32 bits go into the radius, so that the tails reach 6.6 deviations.
WD_FUNCTION void boxMuller(uint32_t radial, uint32_t angular, float* pair) {
#ifdef __CUDA_ARCH__
  const float radius = radiusOf(fmaf(static_cast<float>(radial), 0x1p-32f, 0x1p-32f));
  const float2 direction = directionOf(angular);
  pair[0] = radius * direction.x;
  pair[1] = radius * direction.y;
#else
  boxMuller<float>((static_cast<float>(radial) + 1) * 0x1p-32f, fraction(angular), pair);
#endif
}
