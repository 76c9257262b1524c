// wd::Order for keys that are compared for equality too: 0 and -0 have one key, and so have all NaNs, which
// get the greatest. A key may be wider than its dtype, so that dtypes of different widths share their code.
#pragma once

#include <algorithm>
#include <warpdock/order.hpp>

template <typename Key>
struct KeyOrder {
  template <typename T>
  static KeyOrder of() {
    using Order = wd::Order<wd::BitsOf<T>>;
    const Order order = Order::template of<T>();
    return {std::is_same_v<T, wd::bool8> ? Key{1} : Key{Order::kAll}, order.sign, order.mirror,
            Order::template infinityOf<T>()};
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
    // -0 is exactly `sign`, so it is taken for a positive number.
    return bits > sign ? bits ^ greatest : bits | sign;
  }

  WD_FUNCTION Key bitsOf(Key key) const { return key ^ sign ^ (key & sign ? 0 : magnitude); }

  Key greatest, sign;
  Key magnitude;  // 0 for integers.
  Key infinity;
};

// No narrower than a register.
template <typename Bits>
using KeyFor = std::common_type_t<Bits, uint32_t>;
