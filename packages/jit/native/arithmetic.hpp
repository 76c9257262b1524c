// The operations on which JavaScript and C++ differ, for both the interpreter and the card.
#pragma once

#include <limits>
#include <warpdock/bits.hpp>

// Integers give 0 for a divisor of 0, where C++ would trap. Kernels never use that value, but idle lanes make
// it.
template <typename T>
WD_FUNCTION T divide(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) return 0;
    if (std::is_signed_v<T> && b == T(-1)) return -wd::wrapping(a);
  }
  return a / b;
}

template <typename T>
WD_FUNCTION T remainderOf(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return b == 0 || (std::is_signed_v<T> && b == T(-1)) ? 0 : a % b;
  } else {
    return std::fmod(a, b);
  }
}

template <typename T>
WD_FUNCTION T absolute(T a) {
  if constexpr (std::is_integral_v<T>) {
    return a < 0 ? -wd::wrapping(a) : wd::wrapping(a);
  } else {
    return std::fabs(a);
  }
}

// NaN wins, and -0 is less than 0. Two equal floats differ at most in the sign of a zero, which the bits
// settle.
template <typename T>
WD_FUNCTION T least(T a, T b) {
  const T ofEqual = wd::bitCast<T>(wd::bitCast<wd::BitsOf<T>>(a) | wd::bitCast<wd::BitsOf<T>>(b));
  return a == b ? ofEqual : a < b || a != a ? a : b;
}

template <typename T>
WD_FUNCTION T greatest(T a, T b) {
  const T ofEqual = wd::bitCast<T>(wd::bitCast<wd::BitsOf<T>>(a) & wd::bitCast<wd::BitsOf<T>>(b));
  return a == b ? ofEqual : a > b || a != a ? a : b;
}

// Math.round. Adding a half first would round 0.49999999999999994 up, and lose the sign of -0.
template <typename T>
WD_FUNCTION T roundHalfUp(T a) {
  const T below = std::floor(a);
  return std::copysign(a - below >= T(0.5) ? below + 1 : below, a);
}

// C gives 1 for a base of 1 or -1 with an exponent that isn't finite, and JavaScript gives NaN.
template <typename T>
WD_FUNCTION T power(T a, T b) {
  return std::fabs(a) == 1 && !std::isfinite(b) ? T(NAN) : std::pow(a, b);
}

WD_FUNCTION int32_t leadingZeros(int32_t a) {
#ifdef __CUDA_ARCH__
  return __clz(a);
#else
  return a == 0 ? 32 : __builtin_clz(a);
#endif
}

template <typename To, typename From>
WD_FUNCTION To toInteger(From a) {
  if constexpr (std::is_integral_v<From>) {
    return static_cast<To>(a);
  } else {
#ifdef __CUDA_ARCH__
    // The card's conversion saturates by itself.
    return a != a ? 0 : static_cast<To>(a);
#else
    using Limits = std::numeric_limits<To>;
    if (a >= static_cast<From>(Limits::max())) return Limits::max();
    return a > static_cast<From>(Limits::min()) ? static_cast<To>(a) : a != a ? 0 : Limits::min();
#endif
  }
}

// `a | 0`: the whole part modulo 2^32. Both steps are exact, and an infinity becomes NaN on the way.
template <typename T>
WD_FUNCTION int32_t wrapToInt32(T a) {
  const T rest = a - std::trunc(a * T(0x1p-32)) * T(0x1p32);
  return rest != rest ? 0 : static_cast<int32_t>(static_cast<int64_t>(rest));
}
