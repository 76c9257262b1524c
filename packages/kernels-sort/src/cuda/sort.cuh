#pragma once

#include "by_bits.cuh"
#include "by_digits.cuh"
#include "by_pairs.cuh"
#include "short_rows.cuh"

// From these lengths, CUB is quicker than `sortByDigits`, although it takes one row at a time.
constexpr int64_t kLongOnlyRow = 1 << 21, kLongRow = 1 << 23;

template <typename Bits>
void sortRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  if (rows.count == 0) return;
  if (rows.length <= kTileSize) return sortShortRows(work, rows, to);
  const bool isLong = rows.length >= (rows.count == 1 ? kLongOnlyRow : kLongRow);
  if (isLong && !to.indices) return sortByBits(work, rows, to.values);
  if (rows.length > UINT32_MAX) throw wd::Error("a row is too long to sort with its indices");
  // With one or two bytes to sort by, making and unpacking the pairs would take most of the time.
  if constexpr (sizeof(Bits) > 2) {
    if (isLong) return sortByPairs(work, rows, to);
  }
  sortByDigits(work, rows, to);
}
