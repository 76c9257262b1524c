// Sorts long rows one at a time, as keys with their indices. Those have 32 bits until the end, which moves a
// third less than 64 would.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <warpdock/each.hpp>

#include "../rows.hpp"

template <typename Bits>
struct MakePairs {
  __device__ Bits load(int64_t index) const { return row[index]; }
  __device__ void store(int64_t index, Bits bits) const {
    keys[index] = order.keyOf(bits);
    indices[index] = index;
  }

  Bits* keys;
  uint32_t* indices;
  const Bits* row;
  Order<Bits> order;
};

template <typename Bits>
struct PutIndices {
  __device__ uint32_t load(int64_t rank) const { return indices[rank]; }
  __device__ void store(int64_t rank, uint32_t index) const { to.put(rows, row, rank, index); }

  Rows<Bits> rows;
  Ranking<Bits> to;
  const uint32_t* indices;
  int64_t row;
};

template <typename Bits>
void sortByPairs(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  cub::DoubleBuffer<Bits> keys(work.take<Bits>(rows.length), work.take<Bits>(rows.length));
  cub::DoubleBuffer<uint32_t> indices(work.take<uint32_t>(rows.length), work.take<uint32_t>(rows.length));
  size_t bytes = 0;
  const auto sortPairs = [&](void* temporary) {
    wd::check(cub::DeviceRadixSort::SortPairs(temporary, bytes, keys, indices, rows.length, 0,
                                              8 * sizeof(Bits), work.call().stream()));
  };
  sortPairs(nullptr);
  void* const temporary = work.take<char>(bytes);
  if (work.isPlanning()) return;
  for (int64_t row = 0; row < rows.count; ++row) {
    wd::moveEach(work, rows.length,
                 MakePairs<Bits>{keys.Current(), indices.Current(), rows.row(row), rows.order});
    sortPairs(temporary);
    wd::moveEach(work, to.kept, PutIndices<Bits>{rows, to, indices.Current(), row});
  }
}
