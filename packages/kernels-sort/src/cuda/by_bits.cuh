// Sorts long rows without indices. CUB has its own order for NaN and -0, so it sorts the raw bits as unsigned
// integers. That leaves three runs, each in order or reversed, which one more pass puts in place:
// those without a sign, NaN last; the negative numbers; the NaNs with a sign.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <warpdock/each.hpp>

#include "../rows.hpp"

constexpr int kProbes = 1024;

// Two blocks each find the end of a run, narrowing it by as many times as they have threads.
template <typename Bits>
__global__ void __launch_bounds__(kProbes)
    findRunEnds(int64_t* ends, const Bits* sorted, int64_t length, Order<Bits> order) {
  wd::awaitEarlierWork();
  const Bits last = blockIdx.x == 0 ? static_cast<Bits>(order.sign - 1) : order.kTop | order.infinity;
  int64_t low = 0;
  for (int64_t span = length, step; span > 0; span = step - 1) {
    step = wd::divideUp(span, kProbes);
    const int64_t probe = low + (threadIdx.x + 1) * step - 1;
    low += step * __syncthreads_count(probe < length && sorted[probe] <= last);
  }
  if (threadIdx.x == 0) ends[blockIdx.x] = low;
}

template <typename Bits>
struct PlaceRuns {
  __device__ Bits load(int64_t index) const {
    const int64_t rank = order.flip ? length - 1 - index : index;
    const int64_t begin = ends[0], end = ends[1], negatives = end - begin;
    const int64_t negative = order.mirror ? end - 1 - rank : begin + rank;
    return sorted[rank < negatives ? negative : rank < end ? rank - negatives : rank];
  }
  __device__ void store(int64_t index, Bits value) const { out[index] = value; }

  Bits* out;
  const Bits* sorted;
  const int64_t* ends;
  int64_t length;
  Order<Bits> order;
};

template <typename Bits>
void sortByBits(wd::Workspace& work, const Rows<Bits>& rows, Bits* out) {
  Bits* const sorted = work.take<Bits>(rows.length);
  int64_t* const ends = work.take<int64_t>(2);
  size_t bytes = 0;
  const auto sortRow = [&](void* temporary, int64_t row) {
    wd::check(cub::DeviceRadixSort::SortKeys(temporary, bytes, rows.row(row), sorted, rows.length, 0,
                                             8 * sizeof(Bits), work.call().stream()));
  };
  sortRow(nullptr, 0);
  void* const temporary = work.take<char>(bytes);
  if (work.isPlanning()) return;
  for (int64_t row = 0; row < rows.count; ++row) {
    sortRow(temporary, row);
    work.launchEarly({2, kProbes}, findRunEnds<Bits>, ends, sorted, rows.length, rows.order);
    wd::moveEach(work, rows.length,
                 PlaceRuns<Bits>{out + row * rows.length, sorted, ends, rows.length, rows.order});
  }
}
