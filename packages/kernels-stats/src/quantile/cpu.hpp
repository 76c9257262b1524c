// Each core takes whole lanes. It selects for one or two quantiles, and sorts for more.
#pragma once

#include <algorithm>
#include <warpdock/cpu/radix_sort.hpp>

#include "lanes.hpp"

template <typename T, typename Out>
void findQuantiles(wd::Workspace& work, const Lanes<T, Out>& lanes, const std::vector<double>& qs) {
  using Key = typename Lanes<T, Out>::Key;
  const bool sorts = qs.size() > 2;
  const int64_t length = lanes.length, room = sorts ? 2 * length : length;
  const int64_t grain = std::max(wd::divideUp(lanes.count, work.call().device().processor_count),
                                 wd::divideUp(1 << 14, length));
  Key* const rooms = work.take<Key>(wd::divideUp(lanes.count, grain) * room);
  work.parallelFor(lanes.count, grain, [&](int64_t begin, int64_t end) {
    Key* const keys = rooms + begin / grain * room;
    for (int64_t lane = begin; lane < end; ++lane) {
      const T* const values = lanes.data + lane * length;
      std::transform(values, values + length, keys, lanes.keyOf);
      const int64_t numbers = length - std::count_if(values, values + length, lanes.isNaN);
      const Key* const ranked =
          sorts ? wd::radixSort<sizeof(T)>(keys, keys + length, length, [](Key key) { return key; }) : keys;
      for (size_t which = 0; which < qs.size(); ++which) {
        const int64_t below = lanes.rankOf(qs[which], numbers, false),
                      above = lanes.rankOf(qs[which], numbers, true);
        if (!sorts) {
          std::nth_element(keys, keys + below, keys + length);
          std::iter_swap(keys + above, std::min_element(keys + above, keys + length));
        }
        lanes.put(lane, which, qs[which], numbers, ranked[below], ranked[above]);
      }
    }
  });
}
