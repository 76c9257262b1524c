// Arithmetic on single values, with JavaScript's results where those of C++ differ or are undefined.
#pragma once

#include <cmath>
#include <limits>
#include <warpdock/bits.hpp>

namespace wd {

// As Math.min and Math.max: NaN wins, and -0 is less than 0. Two equal floats differ at most in the sign of a
// zero, which the bits settle.
template <typename T>
WD_FUNCTION T minimum(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    const T ofEqual = bitCast<T>(bitCast<BitsOf<T>>(a) | bitCast<BitsOf<T>>(b));
    return a == b ? ofEqual : a < b || a != a ? a : b;
  } else {
    return a < b ? a : b;
  }
}

template <typename T>
WD_FUNCTION T maximum(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    const T ofEqual = bitCast<T>(bitCast<BitsOf<T>>(a) & bitCast<BitsOf<T>>(b));
    return a == b ? ofEqual : a > b || a != a ? a : b;
  } else {
    return a > b ? a : b;
  }
}

// The least integer wraps around to itself.
template <typename T>
WD_FUNCTION auto absolute(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fabs(x);
  } else if constexpr (std::is_signed_v<T>) {
    return x < 0 ? -wrapping(x) : wrapping(x);
  } else {
    return x;
  }
}

template <typename T>
WD_FUNCTION T signOf(T x) {
  if constexpr (std::is_signed_v<T>) {
    if (x < 0) return -1;
  }
  return x > 0 ? 1 : x;
}

// As Math.round: a half goes up, and what rounds to zero keeps its sign.
template <typename T>
WD_FUNCTION T roundHalfUp(T x) {
  const T above = std::ceil(x);
  return above - T{0.5} > x ? above - 1 : above;
}

// It has the sign of a. For integers, it is 0 if b is.
template <typename T>
WD_FUNCTION T remainderOf(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fmod(a, b);
  } else {
    // Dividing the least integer by -1 would trap, as would dividing by 0.
    const bool isTrivial = b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1));
    return a % (isTrivial ? T{1} : b);
  }
}

// A float as an integer: truncated, clamped to the integer's range, and 0 for NaN.
template <typename To, typename From>
WD_FUNCTION To saturated(From x) {
#ifdef __CUDA_ARCH__
  // The card's own conversion saturates. From float32 to the narrow types, it also gives 0 for NaN.
  if constexpr (sizeof(To) >= 4) {
    return x != x ? 0 : static_cast<To>(x);
  } else if constexpr (sizeof(From) == 4) {
    int result;
    if constexpr (std::is_same_v<To, int8_t>) asm("cvt.rzi.s8.f32 %0, %1;" : "=r"(result) : "f"(x));
    if constexpr (std::is_same_v<To, uint8_t>) asm("cvt.rzi.u8.f32 %0, %1;" : "=r"(result) : "f"(x));
    if constexpr (std::is_same_v<To, int16_t>) asm("cvt.rzi.s16.f32 %0, %1;" : "=r"(result) : "f"(x));
    if constexpr (std::is_same_v<To, uint16_t>) asm("cvt.rzi.u16.f32 %0, %1;" : "=r"(result) : "f"(x));
    return static_cast<To>(result);
  } else
#endif
  {
    constexpr To kLeast = std::numeric_limits<To>::min(), kGreatest = std::numeric_limits<To>::max();
    // A power of two, so it is exact where the greatest value would be rounded.
    constexpr From kBeyond = From{2} * static_cast<From>(kGreatest / 2 + 1);
    const To within = static_cast<To>(x > static_cast<From>(kLeast) && x < kBeyond ? x : From{0});
    return x >= kBeyond ? kGreatest : x <= static_cast<From>(kLeast) ? kLeast : within;
  }
}

}  // namespace wd
