// Reads or writes one element of a buffer for each lane.
#pragma once

#include "places.hpp"

// A lane whose guard is false gets 0.
template <typename Held, typename Stored, typename Offset>
void gather(Held* __restrict values, const Stored* data, int64_t displacement, const Offset* offsets,
            const uint8_t* guards, Places& places) {
  const auto at = [&](int lane) { return data + (offsets[lane] + displacement); };
  const auto [first, end, pattern] = places.span(offsets, guards);
  if (pattern == Pattern::Scattered) {
    return places.eachGroup(offsets, guards, [&](int start, Places::Group group) {
      Held* const own = values + start;
      if (!group.isFull()) {
        std::fill_n(own, kNeighbours, 0);
        group.eachPresent(start, [&](int lane) { values[lane] = *at(lane); });
      } else if (group.pattern == Pattern::Same) {
        std::fill_n(own, kNeighbours, *at(start));
      } else if (group.pattern == Pattern::Consecutive) {
        const Stored* const from = at(start);
#pragma GCC ivdep
        for (int i = 0; i < kNeighbours; ++i) own[i] = from[i];
      } else {
        for (int i = 0; i < kNeighbours; ++i) own[i] = *at(start + i);
      }
    });
  }

  // What lies between the elements of the first and the last lane is inside the buffer.
  std::fill(values + places.lanes.begin, values + first, 0);
  std::fill(values + end, values + places.lanes.end, 0);
  const Stored* const from = at(first);
  if (pattern == Pattern::Consecutive) {
    for (int i = first; i < end; ++i) values[i] = from[i - first] & (Held{0} - guards[i]);
  } else {
    const Held value = *from;
    for (int i = first; i < end; ++i) values[i] = value & (Held{0} - guards[i]);
  }
}

// Of lanes with one offset, the last wins.
template <typename Held, typename Stored, typename Offset>
void scatter(const Held* __restrict values, Stored* __restrict data, int64_t displacement,
             const Offset* offsets, const uint8_t* guards, Places& places) {
  const auto at = [&](int lane) { return data + (offsets[lane] + displacement); };
  places.eachGroup(offsets, guards, [&](int start, Places::Group group) {
    const Held* const own = values + start;
    if (!group.isFull()) {
      group.eachPresent(start, [&](int lane) { *at(lane) = values[lane]; });
    } else if (group.pattern == Pattern::Same) {
      *at(start) = own[kNeighbours - 1];
    } else if (group.pattern == Pattern::Consecutive) {
      Stored* const to = at(start);
#pragma GCC ivdep
      for (int i = 0; i < kNeighbours; ++i) to[i] = own[i];
    } else {
      for (int i = 0; i < kNeighbours; ++i) *at(start + i) = own[i];
    }
  });
}
