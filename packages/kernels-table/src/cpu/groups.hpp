#pragma once

#include <warpdock/cpu/radix_sort.hpp>
#include <warpdock/workspace.hpp>

#include "../column.hpp"

struct Groups {
  uint32_t* rows;  // In the order of their keys.
  uint32_t* ends;  // Of each group, among those.
};

template <typename Key>
Groups sortIntoGroups(wd::Workspace& work, const Grouping& grouping) {
  struct Item {
    Key key;
    uint32_t row;
  };
  const int64_t size = grouping.rows;
  Item* const items = work.take<Item>(2 * size);
  const Groups groups{work.take<uint32_t>(size), work.take<uint32_t>(size)};
  if (work.isPlanning()) return groups;
  const KeyOrder<Key> order = grouping.order.as<Key>();
  withBits<Key>(grouping.keys.bytes, [&](auto bits) {
    const auto* const keys = static_cast<const decltype(bits)*>(grouping.keys.data);
    work.parallelFor(size, 1 << 16, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row)
        items[row] = {order.keyOf(keys[row]), static_cast<uint32_t>(row)};
    });
  });
  const Item* const sorted =
      wd::radixSort<sizeof(Key)>(items, items + size, size, [](Item item) { return item.key; });
  int64_t count = 0;
  for (int64_t at = 0, begin = 0; at < size; ++at) {
    groups.rows[at] = sorted[at].row;
    if (at + 1 < size && sorted[at + 1].key == sorted[at].key) continue;
    grouping.putKey(count, sorted[at].key);
    if (grouping.sizes) grouping.sizes[count] = at + 1 - begin;
    groups.ends[count++] = begin = at + 1;
  }
  *grouping.count = count;
  return groups;
}

inline Groups sortIntoGroups(wd::Workspace& work, const Grouping& grouping) {
  return grouping.keys.bytes == 8 ? sortIntoGroups<uint64_t>(work, grouping)
                                  : sortIntoGroups<uint32_t>(work, grouping);
}

inline void findGroups(wd::Workspace& work, const Grouping& grouping) { sortIntoGroups(work, grouping); }

template <typename T, typename Aggregate>
void aggregateGroups(wd::Workspace& work, const Grouping& grouping, const T* values, int64_t width,
                     Aggregate aggregate) {
  constexpr int64_t kTile = 256;
  const Groups groups = sortIntoGroups(work, grouping);
  if (work.isPlanning()) return;
  const int64_t tiles = wd::divideUp(width, kTile), tasks = *grouping.count * tiles;
  const int64_t grain = wd::divideUp(tasks, wd::divideUp(grouping.rows * width, 1 << 16));
  work.parallelFor(tasks, grain, [&](int64_t firstTask, int64_t lastTask) {
    typename Aggregate::State states[kTile];
    for (int64_t task = firstTask; task < lastTask; ++task) {
      const int64_t group = task / tiles, first = task % tiles * kTile,
                    columns = std::min(kTile, width - first);
      std::fill_n(states, columns, aggregate.start());
      for (int64_t at = group > 0 ? groups.ends[group - 1] : 0; at < groups.ends[group]; ++at) {
        const T* const row = values + groups.rows[at] * width + first;
        for (int64_t column = 0; column < columns; ++column)
          aggregate.add(states[column], wd::widen(row[column]), at);
      }
      for (int64_t column = 0; column < columns; ++column)
        aggregate.put(group * width + first + column, states[column]);
    }
  });
}
