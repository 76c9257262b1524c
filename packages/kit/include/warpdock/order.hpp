// Maps numbers to unsigned keys that rise as they do. -0 is less than 0, and a NaN lies beyond the infinity
// of its sign, so a caller gives NaN the key that it wants.
#pragma once

#include <warpdock/bits.hpp>

namespace wd {

// As data, so that all dtypes of one width can share their code. By default, that of unsigned integers.
template <typename Bits>
struct Order {
  static constexpr Bits kAll = static_cast<Bits>(~Bits{0}), kMagnitude = kAll >> 1, kTop = kAll - kMagnitude;

  template <typename T>
  static constexpr WD_FUNCTION Order of() {
    return {std::is_signed_v<Wide<T>> ? kTop : Bits{0},
            std::is_floating_point_v<Wide<T>> ? kMagnitude : Bits{0}};
  }

  // The greatest magnitude that isn't a NaN's.
  template <typename T>
  static Bits infinityOf() {
    if constexpr (std::is_floating_point_v<Wide<T>>) {
      return bitCast<Bits>(narrow<T>(INFINITY));
    } else {
      return kMagnitude;
    }
  }

  WD_FUNCTION Bits keyOf(Bits bits) const { return mirrored(bits) ^ sign; }
  WD_FUNCTION Bits bitsOf(Bits key) const { return mirrored(key ^ sign); }

  Bits sign = 0;
  Bits mirror = 0;

 private:
  // Negative floats grow with falling bits.
  WD_FUNCTION Bits mirrored(Bits bits) const {
    return bits ^ (mirror & (static_cast<std::make_signed_t<Bits>>(bits) >> (8 * sizeof(Bits) - 1)));
  }
};

template <typename T>
WD_FUNCTION BitsOf<T> keyOf(T value) {
  return Order<BitsOf<T>>::template of<T>().keyOf(bitCast<BitsOf<T>>(value));
}

template <typename T>
WD_FUNCTION T valueOf(BitsOf<T> key) {
  return bitCast<T>(Order<BitsOf<T>>::template of<T>().bitsOf(key));
}

}  // namespace wd
