// What the active lanes of each warp do together.
#pragma once

#include "lanes.hpp"

// Of one whole warp. A processor with AVX-512 takes two instructions for 32-bit values.
template <typename T>
void permute(T* results, const T* values, const int32_t* sources) {
  if constexpr (sizeof(T) == 4) {
    using Half = uint32_t __attribute__((vector_size(2 * kWarp), aligned(4)));
    const auto* const from = reinterpret_cast<const Half*>(values);
    for (int half = 0; half < 2; ++half)
      reinterpret_cast<Half*>(results)[half] =
          __builtin_shuffle(from[0], from[1], reinterpret_cast<const Half*>(sources)[half]);
  } else {
    for (int i = 0; i < kWarp; ++i) results[i] = values[sources[i] & (kWarp - 1)];
  }
}

// An idle lane's source may be anything, so it is held to its warp.
template <typename T>
void shuffle(T* __restrict results, const T* values, const int32_t* sources, const Lanes& lanes) {
  const uint8_t* const flags = lanes.active;
  const int begin = lanes.begin, end = lanes.end;
  const auto sourceOf = [&](int lane) { return (lane & -kWarp) | (sources[lane] & (kWarp - 1)); };
  if (!lanes.hasGaps && (begin | end) % kWarp == 0) {
    wide([&] {
      for (int first = begin; first < end; first += kWarp)
        permute(results + first, values + first, sources + first);
    });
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
