// Maps the bits of any dtype to unsigned keys that rise as the values do. Equal values have equal keys: 0 and
// -0 have one, and all NaNs have the greatest. The dtype is data here, so that all of them share their code.
#pragma once

#include <algorithm>
#include <warpdock/bits.hpp>

template <typename Key>
struct KeyOrder {
  template <typename T>
  static KeyOrder of() {
    constexpr Key kAll = static_cast<wd::BitsOf<T>>(-1), kMagnitude = kAll >> 1;
    KeyOrder order{std::is_same_v<T, wd::bool8> ? 1 : kAll,
                   std::is_signed_v<wd::Wide<T>> ? kAll - kMagnitude : 0, 0, 0};
    if constexpr (std::is_floating_point_v<wd::Wide<T>>) {
      order.magnitude = kMagnitude;
      order.infinity = wd::bitCast<wd::BitsOf<T>>(wd::narrow<T>(INFINITY));
    }
    return order;
  }

  // For a dtype that fits the narrower key.
  template <typename Narrower>
  KeyOrder<Narrower> as() const {
    return {static_cast<Narrower>(greatest), static_cast<Narrower>(sign), static_cast<Narrower>(magnitude),
            static_cast<Narrower>(infinity)};
  }

  WD_FUNCTION Key keyOf(Key bits) const {
    // Any byte but 0 is a true bool.
    if (magnitude == 0) return std::min(bits, greatest) ^ sign;
    if ((bits & magnitude) > infinity) return greatest;
    // Negative floats grow with falling bits.
    return bits > sign ? bits ^ greatest : bits | sign;
  }

  WD_FUNCTION Key bitsOf(Key key) const { return key ^ sign ^ (key & sign ? 0 : magnitude); }

  Key greatest, sign;
  Key magnitude, infinity;  // 0 for integers.
};

// No narrower than a register.
template <typename Bits>
using KeyFor = std::common_type_t<Bits, uint32_t>;
