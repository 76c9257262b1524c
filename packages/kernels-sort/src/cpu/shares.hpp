#pragma once

#include "../rows.hpp"

// Shares the rows among the cores, and calls visit(row, room) with `roomSize` elements of scratch for each
// share.
template <typename Room, typename Bits, typename Visit>
void forEachRow(wd::Workspace& work, const Rows<Bits>& rows, int64_t roomSize, Visit visit) {
  if (rows.count == 0) return;
  constexpr int64_t kLeastShare = 1 << 14;
  const int64_t grain = std::max(wd::divideUp(rows.count, work.call().device().processor_count),
                                 wd::divideUp(kLeastShare, rows.length));
  Room* const rooms = work.take<Room>(wd::divideUp(rows.count, grain) * roomSize);
  work.parallelFor(rows.count, grain, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) visit(row, rooms + begin / grain * roomSize);
  });
}
