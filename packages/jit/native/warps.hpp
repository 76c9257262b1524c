// What the active lanes of each warp do together.
#pragma once

#include "lanes.hpp"

// An idle lane's source may be anything, so it is held to its warp.
template <typename T>
void shuffle(T* __restrict results, const T* values, const int32_t* sources, const Lanes& lanes) {
  const uint8_t* const flags = lanes.active;
  const int begin = lanes.begin, end = lanes.end;
  const auto sourceOf = [&](int lane) { return (lane & -kWarp) | (sources[lane] & (kWarp - 1)); };
  if (!lanes.hasGaps && (begin | end) % kWarp == 0) {
    for (int i = begin; i < end; ++i) results[i] = values[sourceOf(i)];
  } else {
    for (int i = begin; i < end; ++i) results[i] = values[flags[sourceOf(i)] ? sourceOf(i) : i];
  }
}

inline void ballot(uint32_t* results, const uint8_t* conditions, const Lanes& lanes) {
  for (int first = lanes.begin & -kWarp; first < lanes.end; first += kWarp) {
    uint32_t bits = 0;
    for (int lane = 0; lane < kWarp; ++lane)
      bits |= uint32_t(lanes.active[first + lane] & conditions[first + lane]) << lane;
    std::fill_n(results + first, kWarp, bits);
  }
}
