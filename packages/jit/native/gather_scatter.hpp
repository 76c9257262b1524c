// Reads or writes one element of a buffer for each lane.
#pragma once

#include "places.hpp"

template <typename To, typename From>
void copyGroup(To* to, const From* from) {
#pragma GCC ivdep
#pragma GCC unroll 1
  for (int i = 0; i < kNeighbours; ++i) to[i] = from[i];
}

template <typename T>
void fillGroup(T* to, T value) {
#pragma GCC unroll 1
  for (int i = 0; i < kNeighbours; ++i) to[i] = value;
}

// A lane whose guard is false gets 0.
template <typename Held, typename Stored, typename Offset>
void gather(Held* __restrict values, const Stored* data, int64_t displacement, const Offset* offsets,
            const uint8_t* guards, Places& places) {
  const auto at = [&](int lane) { return data + (offsets[lane] + displacement); };
  const auto gatherGroup = [&](Held* to, int start) {
    for (int i = 0; i < kNeighbours; ++i) to[i] = *at(start + i);
  };
  switch (places.layout(offsets, guards)) {
    case Layout::Same:
      return places.eachWholeGroup([&](int start) { fillGroup<Held>(values + start, *at(start)); });
    case Layout::Consecutive:
      return places.eachWholeGroup([&](int start) { copyGroup(values + start, at(start)); });
    case Layout::Scattered:
      return places.eachWholeGroup([&](int start) { gatherGroup(values + start, start); });
    case Layout::Repeated: {
      Held group[kNeighbours];
      gatherGroup(group, places.lanes.begin);
      return places.eachWholeGroup([&](int start) { copyGroup(values + start, group); });
    }
    case Layout::Uneven: break;
  }

  const auto [first, end, pattern] = places.span(offsets, guards);
  if (pattern == Pattern::Scattered) {
    return places.eachGroup(offsets, guards, [&](int start, Places::Group group) {
      Held* const own = values + start;
      if (!group.isFull()) {
        fillGroup<Held>(own, 0);
        group.eachPresent(start, [&](int lane) { values[lane] = *at(lane); });
      } else if (group.pattern == Pattern::Same) {
        fillGroup<Held>(own, *at(start));
      } else if (group.pattern == Pattern::Consecutive) {
        copyGroup(own, at(start));
      } else {
        gatherGroup(own, start);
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
  if (places.layout(offsets, guards) == Layout::Consecutive)
    return places.eachWholeGroup([&](int start) { copyGroup(at(start), values + start); });
  places.eachGroup(offsets, guards, [&](int start, Places::Group group) {
    const Held* const own = values + start;
    if (!group.isFull()) {
      group.eachPresent(start, [&](int lane) { *at(lane) = values[lane]; });
    } else if (group.pattern == Pattern::Same) {
      *at(start) = own[kNeighbours - 1];
    } else if (group.pattern == Pattern::Consecutive) {
      copyGroup(at(start), own);
    } else {
      for (int i = 0; i < kNeighbours; ++i) *at(start + i) = own[i];
    }
  });
}
