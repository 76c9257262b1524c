// Arrays whose width is known only at run time, so that one kernel serves every dtype.
#pragma once

#include <warpdock/arguments.hpp>

#include "key_order.hpp"

// Calls use(Bits{}) with the unsigned integer of `bytes` bytes. If Widest has 4 bytes, that may be 1, 2 or 4.
// If it has 8, it is 8, or 2 for a dictionary's codes.
template <typename Widest, typename Use>
WD_FUNCTION void withBits(int bytes, Use use) {
  if (bytes == sizeof(Widest)) return use(Widest{});
  if (bytes == 2) return use(uint16_t{});
  if constexpr (sizeof(Widest) < 8) use(uint8_t{});
}

struct Column {
  const void* data;
  int bytes;
};

// The keys of a call to `unique` or `groupBy`, and the outputs that describe the groups.
struct Grouping {
  template <typename T>
  Grouping(const wd::Input<T>& x, T* distinct, int64_t* count, int64_t* sizes = nullptr)
      : keys{x.data, sizeof(T)},
        order(KeyOrder<uint64_t>::of<T>()),
        rows(x.size),
        distinct(distinct),
        count(count),
        sizes(sizes) {}

  template <typename Key>
  WD_FUNCTION void putKey(int64_t group, Key key) const {
    withBits<Key>(keys.bytes,
                  [&](auto bits) { static_cast<decltype(bits)*>(distinct)[group] = order.bitsOf(key); });
  }

  Column keys;
  KeyOrder<uint64_t> order;
  int64_t rows;
  void* distinct;
  int64_t* count;
  int64_t* sizes;  // Of the groups, if they are wanted.
};
