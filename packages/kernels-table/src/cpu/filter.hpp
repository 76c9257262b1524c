// Each segment of the mask is counted first, so that all can then be written at once.
#pragma once

#include <numeric>
#include <warpdock/workspace.hpp>

// Calls keep(place, row) for each row whose mask is true.
template <typename Keep>
void forEachSelected(wd::Workspace& work, const wd::Input<wd::bool8>& mask, int64_t* count, int64_t segment,
                     Keep keep) {
  const int64_t segments = wd::divideUp(mask.size, segment);
  int64_t* const before = work.take<int64_t>(segments + 1);
  if (work.isPlanning()) return;
  before[0] = 0;
  work.parallelFor(mask.size, segment, [&](int64_t begin, int64_t end) {
    before[begin / segment + 1] =
        std::count_if(mask.data + begin, mask.data + end, [](wd::bool8 flag) { return wd::widen(flag); });
  });
  std::partial_sum(before, before + segments + 1, before);
  *count = before[segments];
  work.parallelFor(mask.size, segment, [&](int64_t begin, int64_t end) {
    int64_t place = before[begin / segment];
    // The rows are listed without a branch, which a random mask would mispredict half of the time.
    constexpr int kBatch = 256;
    for (int64_t first = begin; first < end; first += kBatch) {
      int offsets[kBatch], found = 0;
      for (int offset = 0; offset < std::min<int64_t>(kBatch, end - first); ++offset) {
        offsets[found] = offset;
        found += wd::widen(mask.data[first + offset]);
      }
      for (int i = 0; i < found; ++i) keep(place++, first + offsets[i]);
    }
  });
}

inline void filterRows(wd::Workspace& work, const wd::Input<wd::bool8>& mask, int64_t* count, void* out,
                       const void* x, int64_t rowBytes) {
  // A constant size makes the copy one instruction.
  const auto keepRowsOf = [&](auto bytes) {
    forEachSelected(work, mask, count, wd::divideUp(1 << 19, rowBytes + 1), [&](int64_t place, int64_t row) {
      std::memcpy(static_cast<char*>(out) + place * bytes, static_cast<const char*>(x) + row * bytes, bytes);
    });
  };
  if (rowBytes == 4) return keepRowsOf(std::integral_constant<int, 4>{});
  if (rowBytes == 8) return keepRowsOf(std::integral_constant<int, 8>{});
  keepRowsOf(rowBytes);
}

inline void listRows(wd::Workspace& work, const wd::Input<wd::bool8>& mask, int64_t* count,
                     int64_t* indices) {
  forEachSelected(work, mask, count, 1 << 17, [&](int64_t place, int64_t row) { indices[place] = row; });
}
