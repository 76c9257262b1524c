// A stable radix sort of each row, a byte of the key at a time.
#pragma once

#include <numeric>

#include "shares.hpp"

// Up to this length, comparing is quicker than counting.
constexpr int64_t kMostCompared = 64;

// Gives whichever of the two arrays holds the result.
template <int kKeyBytes, typename Item, typename KeyOf>
const Item* sortItems(Item* items, Item* spare, int64_t length, KeyOf keyOf) {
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

template <typename Bits>
void sortValues(wd::Workspace& work, const Rows<Bits>& rows, Bits* out) {
  forEachRow<Bits>(work, rows, rows.length, [=](int64_t row, Bits* spare) {
    Bits* const values = out + row * rows.length;
    std::copy_n(rows.row(row), rows.length, values);
    const Bits* sorted = sortItems<sizeof(Bits)>(
        values, spare, rows.length, [order = rows.order](Bits bits) { return order.keyOf(bits); });
    if (sorted != values) std::copy_n(sorted, rows.length, values);
  });
}

template <typename Bits>
void sortRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  if (!to.indices) return sortValues(work, rows, to.values);
  withItemType(rows, [&](auto zero) {
    using Item = decltype(zero);
    forEachRow<Item>(work, rows, 2 * rows.length, [=](int64_t row, Item* items) {
      for (int64_t i = 0; i < rows.length; ++i)
        items[i] = Ranked<Item>::of(rows.order.keyOf(rows.row(row)[i]), i);
      const Item* sorted = sortItems<sizeof(Bits)>(items, items + rows.length, rows.length, [](Item item) {
        return static_cast<Bits>(item >> Ranked<Item>::kIndexBits);
      });
      for (int64_t rank = 0; rank < to.kept; ++rank)
        to.put(rows, row, rank, Ranked<Item>::indexOf(sorted[rank]));
    });
  });
}
