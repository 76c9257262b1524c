// A stable sort on one core, a byte of the key at a time.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>

namespace wd {

// Sorts by the lowest kKeyBytes of keyOf(item), an unsigned integer. Gives whichever of the two arrays holds
// the result.
template <int kKeyBytes, typename Item, typename KeyOf>
const Item* radixSort(Item* items, Item* spare, int64_t length, KeyOf keyOf) {
  // Up to this length, comparing is quicker than counting.
  constexpr int64_t kMostCompared = 64;
  if (length <= kMostCompared) {
    for (int64_t next = 1; next < length; ++next) {
      const Item item = items[next];
      int64_t hole = next;
      for (; hole > 0 && keyOf(item) < keyOf(items[hole - 1]); --hole) items[hole] = items[hole - 1];
      items[hole] = item;
    }
    return items;
  }
  const auto digitOf = [&](Item item, int byte) { return static_cast<uint8_t>(keyOf(item) >> 8 * byte); };
  int64_t counts[kKeyBytes][256] = {};
  for (int64_t i = 0; i < length; ++i) {
    for (int byte = 0; byte < kKeyBytes; ++byte) ++counts[byte][digitOf(items[i], byte)];
  }
  for (int byte = 0; byte < kKeyBytes; ++byte) {
    int64_t* const next = counts[byte];
    if (next[digitOf(items[0], byte)] == length) continue;
    std::exclusive_scan(next, next + 256, next, int64_t{0});
    for (int64_t i = 0; i < length; ++i) spare[next[digitOf(items[i], byte)]++] = items[i];
    std::swap(items, spare);
  }
  return items;
}

}  // namespace wd
