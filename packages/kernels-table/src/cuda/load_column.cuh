#pragma once

#include "../column.hpp"

// items[i] = column[first + i × kStride], or 0 from the column's end on.
template <int kStride, typename Item, int kCount>
__device__ void loadColumn(Item (&items)[kCount], Column column, int64_t first, int64_t size) {
  const int left = std::min<int64_t>(size - first, kCount * kStride);
  withBits<Item>(column.bytes, [&](auto bits) {
    const auto* const from = static_cast<const decltype(bits)*>(column.data) + first;
#pragma unroll
    for (int i = 0; i < kCount; ++i) items[i] = i * kStride < left ? from[i * kStride] : 0;
  });
}
