// Parquet stores levels, dictionary indices and booleans as runs: either one value repeated, or values packed
// into a few bits each.
#pragma once

#include "../bytes.hpp"

struct Runs {
  bool isSound;
  // Of what this thread's calls of `emit` gave.
  uint32_t sum;
};

// Calls emit(index, value) for the first `count` values. A team calls it. The runs can only be found in
// order, so each warp passes over those before its own share of the values.
template <typename Emit>
DEVICE_FUNCTION Runs readRuns(ByteReader reader, int width, uint32_t count, Emit emit) {
  if (width > 32) return {false, 0};
  const uint32_t share = wd::divideUp(count, kTeam) * kLanes;
  const uint32_t begin = std::min(count, warp() * share), end = std::min(count, begin + share);
  uint32_t sum = 0;
  for (uint32_t done = begin < end ? 0 : end; done < end;) {
    const uint64_t header = reader.varint();
    if (reader.hasFailed || header > UINT32_MAX) return {false, 0};
    const bool isPacked = header & 1;
    const uint32_t length = std::min<uint64_t>(isPacked ? 8 * (header >> 1) : header >> 1, count - done);
    const uint32_t first = std::max(done, begin) + lane(), last = std::min(done + length, end);
    if (isPacked) {
      // Some writers leave out the padding of the last run.
      if (uint64_t{length} * width > uint64_t{reader.left()} * 8) return {false, 0};
      const uint8_t* const bits = reader.data + reader.at;
      const uint32_t size = reader.left();
      for (uint32_t index = first; index < last; index += kLanes)
        sum += emit(index, bitsAt(bits, size, uint64_t{index - done} * width, width));
      reader.at += std::min<uint64_t>((header >> 1) * width, size);
    } else {
      const uint32_t value = reader.littleEndian((width + 7) / 8);
      if (reader.hasFailed) return {false, 0};
      for (uint32_t index = first; index < last; index += kLanes) sum += emit(index, value);
    }
    done += length;
  }
  return {true, sum};
}
