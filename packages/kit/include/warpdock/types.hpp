// The C++ types of the dtypes, and the types in which they are computed.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <warpdock/half.hpp>

// A .cu file is compiled twice: by nvcc for the card, and as plain C++ for the CPU.
#ifdef __CUDACC__
#define WD_CUDA 1
#define WD_FUNCTION __host__ __device__ __forceinline__
#else
#define WD_CUDA 0
#define WD_FUNCTION inline __attribute__((always_inline))
#endif

namespace wd {

// Storage only: `widen` and `narrow` convert. Any byte but 0 is true.
struct bool8 {
  uint8_t bits;
};
struct float16 {
  uint16_t bits;
};
struct bfloat16 {
  uint16_t bits;
};

template <typename T>
WD_FUNCTION T widen(T value) {
  return value;
}

WD_FUNCTION bool widen(bool8 value) { return value.bits != 0; }

WD_FUNCTION float widen(float16 value) {
#ifdef __CUDA_ARCH__
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
  return result;
#else
  return half::fromFloat16(value.bits);
#endif
}

WD_FUNCTION float widen(bfloat16 value) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(static_cast<uint32_t>(value.bits) << 16);
#else
  return half::fromBfloat16(value.bits);
#endif
}

// What a functor sees for T: bool for bool8, float for the 16-bit floats, else T.
template <typename T>
using Wide = decltype(widen(T{}));

namespace detail {

template <typename Value>
WD_FUNCTION float toFloatForRounding(Value value) {
  if constexpr (std::is_same_v<Value, float>) {
    return value;
  } else {
#ifdef __CUDA_ARCH__
    const float truncated = __double2float_rz(value);
    return __uint_as_float(__float_as_uint(truncated) | (truncated != static_cast<double>(value)));
#else
    return half::roundToOdd(value);
#endif
  }
}

WD_FUNCTION uint16_t float16Bits(float value) {
#ifdef __CUDA_ARCH__
  uint16_t bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  return half::toFloat16(value);
#endif
}

WD_FUNCTION uint16_t bfloat16Bits(float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  uint16_t bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#elif defined(__CUDA_ARCH__)
  const uint32_t bits = __float_as_uint(value);
  return value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#else
  return half::toBfloat16(value);
#endif
}

}  // namespace detail

// Stores a computed value as T. A float or a double is rounded once, to nearest.
template <typename T, typename Value>
WD_FUNCTION T narrow(Value value) {
  if constexpr (std::is_same_v<T, Value>) {
    return value;
  } else if constexpr (std::is_same_v<T, bool8>) {
    return {static_cast<uint8_t>(value != Value{0})};
  } else if constexpr (std::is_same_v<T, float16>) {
    return {detail::float16Bits(detail::toFloatForRounding(value))};
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    return {detail::bfloat16Bits(detail::toFloatForRounding(value))};
  } else {
    return static_cast<T>(value);
  }
}

// An integer as an unsigned one, whose arithmetic wraps where signed overflow is undefined. A float as is.
template <typename T>
WD_FUNCTION auto wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(value);
  } else {
    return value;
  }
}

}  // namespace wd
