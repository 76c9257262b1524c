#pragma once

#include "by_bits.cuh"
#include "by_pairs.cuh"
#include "short_rows.cuh"

// From this length, a sort for each row is quicker than one for a batch.
constexpr int64_t kLeastSortedAlone = 1 << 20;

template <typename Bits>
void sortRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  if (rows.count == 0) return;
  if (rows.length <= kTileSize) return sortShortRows(work, rows, to);
  if (!to.indices && (rows.count == 1 || rows.length >= kLeastSortedAlone))
    return sortByBits(work, rows, to.values);
  sortByPairs(work, rows, to);
}
