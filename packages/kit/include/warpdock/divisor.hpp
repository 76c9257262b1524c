// Division by a number that many elements share. A multiplication takes its place, since a card has no
// instruction for dividing integers.
#pragma once

#include <warpdock/types.hpp>

namespace wd {

class Divisor {
 public:
  Divisor() = default;

  // `value` is at least 1.
  explicit Divisor(int64_t value) : value(value) {
    if (value <= 1) return;
    shift_ = 64 - __builtin_clzll(value - 1);
    multiplier_ = static_cast<uint64_t>((__uint128_t{1} << (63 + shift_)) / value) + 1;
    smallMultiplier_ = (multiplier_ >> 32) + 1;
  }

  // Exact for any dividend that isn't negative.
  WD_FUNCTION int64_t quotientOf(int64_t dividend) const {
    const uint64_t doubled = 2 * static_cast<uint64_t>(dividend);
#ifdef __CUDA_ARCH__
    return __umul64hi(doubled, multiplier_) >> shift_;
#else
    return static_cast<uint64_t>(__uint128_t{doubled} * multiplier_ >> 64) >> shift_;
#endif
  }

  // Quicker, for a dividend and a value that are both below 2^31.
  WD_FUNCTION uint32_t quotientOfSmall(uint32_t dividend) const {
#ifdef __CUDA_ARCH__
    return __umulhi(2 * dividend, smallMultiplier_) >> shift_;
#else
    return uint64_t{2 * dividend} * smallMultiplier_ >> (32 + shift_);
#endif
  }

  struct Division {
    int64_t quotient, remainder;
  };

  WD_FUNCTION Division divide(int64_t dividend) const {
    const int64_t quotient = quotientOf(dividend);
    return {quotient, dividend - quotient * value};
  }

  int64_t value = 1;

 private:
  uint64_t multiplier_ = (uint64_t{1} << 63) + 1;
  uint32_t smallMultiplier_ = (1u << 31) + 1;
  int shift_ = 0;
};

}  // namespace wd
