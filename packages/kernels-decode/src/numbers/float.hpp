// Rounds a decimal number to the nearest float of any width, by the method of Eisel and Lemire. It takes two
// multiplications of integers, and no float64, which most cards are slow at.
#pragma once

#include <warpdock/bits.hpp>

#include "decimal.hpp"

struct FloatFormat {
  DEVICE_FUNCTION uint64_t infinity() const { return ((uint64_t{1} << exponentBits) - 1) << fractionBits; }
  DEVICE_FUNCTION uint64_t nan() const { return infinity() | uint64_t{1} << (fractionBits - 1); }
  DEVICE_FUNCTION uint64_t sign() const { return uint64_t{1} << (exponentBits + fractionBits); }

  int exponentBits, fractionBits;
};

namespace floats {

struct alignas(16) Wide {
  uint64_t high, low;
};

DEVICE_FUNCTION Wide productOf(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
  return {__umul64hi(a, b), a * b};
#else
  const __uint128_t product = __uint128_t{a} * b;
  return {static_cast<uint64_t>(product >> 64), static_cast<uint64_t>(product)};
#endif
}

// Beyond these, any 64 bits of digits give zero or infinity.
constexpr int kLeastPower = -343, kMostPower = 308;

// The first 128 bits of each power of ten, rounded down. They are those of the power of five.
struct Powers {
  static constexpr int kLimbs = 32;

  constexpr Powers() {
    uint32_t rising[kLimbs] = {}, falling[kLimbs] = {};
    // Both are scaled, so that they always have more than 128 bits.
    rising[4] = falling[kLimbs - 1] = 1;
    for (int power = 0; power <= -kLeastPower; ++power) {
      if (power <= kMostPower) of[power - kLeastPower] = leadingBits(rising);
      of[-power - kLeastPower] = leadingBits(falling);
      uint64_t carry = 0, rest = 0;
      for (int limb = 0; limb < kLimbs; ++limb) {
        carry = uint64_t{5} * rising[limb] + (carry >> 32);
        rising[limb] = static_cast<uint32_t>(carry);
        rest = (rest % 5) << 32 | falling[kLimbs - 1 - limb];
        falling[kLimbs - 1 - limb] = static_cast<uint32_t>(rest / 5);
      }
    }
  }

  static constexpr Wide leadingBits(const uint32_t* limbs) {
    int top = kLimbs - 1, length = 1;
    while (limbs[top] == 0) --top;
    while (uint64_t{limbs[top]} >> length) ++length;
    uint64_t parts[4] = {};
    for (int i = 0; i < 4; ++i)
      parts[i] = (uint64_t{limbs[top - i]} << 32 | limbs[top - i - 1]) >> length & UINT32_MAX;
    return {parts[0] << 32 | parts[1], parts[2] << 32 | parts[3]};
  }

  Wide of[kMostPower - kLeastPower + 1] = {};
};

#if !WD_CUDA
constexpr struct Tens {
  constexpr Tens() {
    for (int power = 1; power <= 22; ++power) of[power] = 10 * of[power - 1];
  }

  double of[23] = {1};
} kTens;
#endif

constexpr Powers kComputed;
static DEVICE_TABLE Powers kPowers = kComputed;

// Gives the bits without a sign. They are those of infinity or more if the number is too large, and also if
// 128 bits of the power don't decide it.
DEVICE_FUNCTION uint64_t nearest(uint64_t digits, int power, FloatFormat format) {
  if (digits == 0 || power < kLeastPower) return 0;
  if (power > kMostPower) return UINT64_MAX;
  const int length = bitLength(digits);
  const Wide factor = kPowers.of[power - kLeastPower];
  const Wide lower = productOf(digits << (64 - length), factor.low);
  Wide product = productOf(digits << (64 - length), factor.high);
  product.low += lower.high;
  product.high += product.low < lower.high;

  bool hasRest = power < 0 || power > 55 || (product.low | lower.low) != 0;
  if ((power < 0 || power > 55) && product.low == UINT64_MAX && (product.high & 0x1ff) == 0x1ff) {
    // What the table lacks may carry into the result. A fraction whose denominator has at most 64 bits can
    // come this close to a multiple of a power of two only by being one, as 0.5 is.
    if (power < -27 || power > 0) return UINT64_MAX;
    ++product.high;
    hasRest = false;
  }

  // 217706 / 2^16 is near enough to log2(10) for these powers.
  const int top = 62 + static_cast<int>(product.high >> 63), bias = (1 << (format.exponentBits - 1)) - 1;
  const int exponent = (217706 * power >> 16) + length + top - 63 + bias;
  if (exponent > 2 * bias) return UINT64_MAX;
  // One bit more than the float has is kept, for the rounding. A subnormal float has fewer.
  const int dropped = top - format.fractionBits - 1 + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > 63) return 0;
  const uint64_t kept = product.high >> dropped;
  hasRest |= kept << dropped != product.high;
  const uint64_t rounded = (kept >> 1) + (kept & 1 & (hasRest | kept >> 1));
  // The leading bit of `rounded` adds one to the exponent, or two if the rounding has carried.
  return (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << format.fractionBits) + rounded;
}

}  // namespace floats

// It is false for a number that is too large, and for the rare one that only more than 19 digits decide.
DEVICE_FUNCTION bool toFloat(Decimal number, FloatFormat format, uint64_t& bits) {
#if !WD_CUDA
  // Both numbers are exact as float64, so a division rounds correctly. A processor is quick at that.
  if (format.fractionBits == 52 && number.digits < uint64_t{1} << 53 && number.exponent <= 0 &&
      number.exponent >= -22) {
    const double size =
        static_cast<double>(static_cast<int64_t>(number.digits)) / floats::kTens.of[-number.exponent];
    bits = wd::bitCast<uint64_t>(size) | uint64_t{number.isNegative} << 63;
    return true;
  }
#endif
  bits = floats::nearest(number.digits, number.exponent, format);
  if (bits >= format.infinity()) return false;
  if (number.isCut && floats::nearest(number.digits + 1, number.exponent, format) != bits) return false;
  if (number.isNegative) bits |= format.sign();
  return true;
}

// Reads nan, inf or infinity, in any case and with any sign. It gives where the word ends, or null.
DEVICE_FUNCTION const uint8_t* readSpecial(const uint8_t* at, const uint8_t* end, FloatFormat format,
                                           uint64_t& bits) {
  if (at == end) return nullptr;
  const bool isNegative = *at == '-';
  at += isNegative || *at == '+';
  if (startsWithWord(at, end, "nan")) {
    bits = format.nan();
    return at + 3;
  }
  bits = format.infinity() | (isNegative ? format.sign() : 0);
  return startsWithWord(at, end, "infinity") ? at + 8 : startsWithWord(at, end, "inf") ? at + 3 : nullptr;
}
