// Decimals as the nearest doubles, or as exact integers.
#include <kernels/decimalValues.hpp>

#include "../tables.hpp"

namespace {

// A magnitude with room for 256 bits, and for what a scale of 76 needs beside them.
struct Magnitude {
  DEVICE_FUNCTION void multiply(uint32_t factor) {
    uint64_t carry = 0;
    for (int i = 0; i < size; ++i, carry >>= 32) limbs[i] = carry += uint64_t{limbs[i]} * factor;
    if (carry) limbs[size++] = carry;
  }

  // Says whether there was a remainder.
  DEVICE_FUNCTION bool divide(uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = size - 1; i >= 0; --i) {
      rest = rest << 32 | limbs[i];
      limbs[i] = rest / divisor;
      rest %= divisor;
    }
    trim();
    return rest != 0;
  }

  // Divides by 10^scale, and says whether there was a remainder.
  DEVICE_FUNCTION bool unscale(int scale) {
    bool hasRemainder = false;
    for (int left = scale < 0 ? -scale : scale; left > 0; left -= 9) {
      uint32_t power = 1;
      for (int digit = 0; digit < std::min(left, 9); ++digit) power *= 10;
      if (scale < 0) multiply(power);
      hasRemainder |= scale > 0 && divide(power);
    }
    return hasRemainder;
  }

  DEVICE_FUNCTION void shiftUp(int count) {
    for (int i = size + count - 1; i >= 0; --i) limbs[i] = i >= count ? limbs[i - count] : 0;
    size += count;
  }

  DEVICE_FUNCTION void trim() {
    while (size > 0 && limbs[size - 1] == 0) --size;
  }

  DEVICE_FUNCTION uint64_t limbAt(int i) const { return i >= 0 && i < size ? limbs[i] : 0; }

  // The quotient keeps 64 bits or more. Its lowest bit stands for all that was cut off, so it is rounded only
  // once.
  DEVICE_FUNCTION double nearestDouble(int scale) {
    if (size == 0) return 0;
    const int shift = std::max(0, scale * 10 / 96 + 4 - size);
    shiftUp(shift);
    bool isInexact = unscale(scale);
    const int spare = 32 - bitLength(limbs[size - 1]);
    const uint64_t third = limbAt(size - 3) << spare;
    isInexact |= static_cast<uint32_t>(third) != 0;
    for (int i = 0; i < size - 3; ++i) isInexact |= limbs[i] != 0;
    const uint64_t top = (limbAt(size - 1) << 32 | limbAt(size - 2)) << spare | third >> 32;
    return std::ldexp(static_cast<double>(top | isInexact), 32 * (size - 2 - shift) - spare);
  }

  uint32_t limbs[18];
  int size;
};

template <typename To>
struct ConvertDecimals {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    if (valid && !valid[width == 1 ? index : index / width].bits) {
      out[index] = std::is_floating_point_v<To> ? NAN : 0;
    } else if (!convert(x + index * words, out[index])) {
      atomicLeast(firstUnfit, static_cast<uint64_t>(index));
    }
  }

  DEVICE_FUNCTION bool convert(const int64_t* digits, To& result) const {
    if constexpr (std::is_floating_point_v<To>) {
      // Both numbers are exact, so one division rounds correctly.
      bool isSmall = power > 0 && digits[0] >= -(int64_t{1} << 53) && digits[0] <= int64_t{1} << 53;
      for (int word = 1; word < words; ++word) isSmall &= digits[word] == digits[0] >> 63;
      if (isSmall) {
        result = digits[0] / power;
        return true;
      }
    }
    const bool isNegative = digits[words - 1] < 0;
    Magnitude magnitude;
    magnitude.size = 2 * words;
    uint64_t carry = isNegative;
    for (int i = 0; i < magnitude.size; ++i, carry >>= 32) {
      const uint32_t limb = digits[i / 2] >> 32 * (i % 2);
      magnitude.limbs[i] = carry += isNegative ? ~limb : limb;
    }
    magnitude.trim();
    if constexpr (std::is_floating_point_v<To>) {
      result = isNegative ? -magnitude.nearestDouble(scale) : magnitude.nearestDouble(scale);
      return true;
    } else {
      const bool isWhole = !magnitude.unscale(scale);
      const uint64_t value = magnitude.limbAt(1) << 32 | magnitude.limbAt(0);
      const uint64_t most = std::is_signed_v<To> ? uint64_t{INT64_MAX} + isNegative
                            : isNegative         ? 0
                                                 : UINT64_MAX;
      const bool fits = isWhole && magnitude.size <= 2 && value <= most;
      result = !fits ? 0 : isNegative ? 0 - value : value;
      return fits;
    }
  }

  const int64_t* x;
  int words, scale;
  double power;  // 10^scale if a double holds it exactly, and otherwise 0.
  const wd::bool8* valid;
  int64_t width;
  To* out;
  uint64_t* firstUnfit;
};

}  // namespace

template <typename T, typename To>
void DecimalValuesKernel<T, To>::run(const wd::Call& call) const {
  const wd::Workspace work(call);
  double power = scale >= 0 && scale <= 22;
  for (int digit = 0; digit < scale; ++digit) power *= 10;
  wd::forEach(work, values.size,
              ConvertDecimals<To>{x.data, static_cast<int>(x.extent(-1)), static_cast<int>(scale), power,
                                  valid ? valid->data : nullptr,
                                  valid && values.size > 0 ? values.size / valid->size : 1, values.data,
                                  startProblem(work, firstUnfit)});
}
