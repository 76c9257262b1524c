// A stable radix sort of each row.
#pragma once

#include <warpdock/cpu/radix_sort.hpp>

#include "shares.hpp"

template <typename Bits>
void sortValues(wd::Workspace& work, const Rows<Bits>& rows, Bits* out) {
  forEachRow<Bits>(work, rows, rows.length, [=](int64_t row, Bits* spare) {
    Bits* const values = out + row * rows.length;
    std::copy_n(rows.row(row), rows.length, values);
    const Bits* sorted = wd::radixSort<sizeof(Bits)>(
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
      const Item* sorted = wd::radixSort<sizeof(Bits)>(
          items, items + rows.length, rows.length,
          [](Item item) { return static_cast<Bits>(item >> Ranked<Item>::kIndexBits); });
      for (int64_t rank = 0; rank < to.kept; ++rank)
        to.put(rows, row, rank, Ranked<Item>::indexOf(sorted[rank]));
    });
  });
}
