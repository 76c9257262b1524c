// Parquet's delta encodings. Each value depends on the one before, so one warp decodes a page.
#pragma once

#include "../bytes.hpp"
#include "../tables.hpp"

// Calls emit(index, value) for each of `count` integers, and leaves the reader after them.
template <typename Emit>
DEVICE_FUNCTION bool readDeltas(ByteReader& reader, uint32_t count, Emit emit) {
  const uint64_t perBlock = reader.varint(), groups = reader.varint(), total = reader.varint();
  uint64_t last = reader.zigzag();
  if (reader.hasFailed || total != count || groups == 0 || perBlock == 0 || perBlock > INT32_MAX ||
      groups > perBlock || perBlock % (8 * groups) != 0)
    return false;
  const uint32_t perGroup = perBlock / groups;
  if (count > 0 && lane() == 0) emit(0, last);
  for (uint32_t done = 1; done < count;) {
    const uint64_t least = reader.zigzag();
    const uint8_t* const widths = reader.skip(groups);
    if (reader.hasFailed) return false;
    for (uint32_t group = 0; group < groups && done < count; ++group) {
      const int width = widths[group];
      const uint32_t length = std::min(perGroup, count - done), size = reader.left();
      if (width > 64 || uint64_t{length} * width > uint64_t{size} * 8) return false;
      const uint8_t* const bits = reader.skip(std::min<uint64_t>(uint64_t{perGroup} / 8 * width, size));
      for (uint32_t first = 0; first < length; first += kLanes) {
        const uint32_t index = first + lane();
        const uint64_t position = uint64_t{index} * width;
        uint64_t delta = bitsAt(bits, size, position, std::min(width, 32));
        if (width > 32) delta |= uint64_t{bitsAt(bits, size, position + 32, width - 32)} << 32;
        const uint64_t value = last + sumUpToLane(index < length ? least + delta : 0);
        if (index < length) emit(done + index, value);
        last = fromLane(value, kLanes - 1);
      }
      done += length;
    }
  }
  syncLanes();
  return true;
}

// The lengths come first, and then all the bytes. `origin` is the place of the reader's first byte.
DEVICE_FUNCTION bool readLengthsAndBytes(ByteReader reader, uint32_t origin, uint32_t count, Span* spans) {
  if (!readDeltas(reader, count, [=](uint32_t index, uint64_t length) { spans[index].length = length; }))
    return false;
  uint64_t end = reader.at;
  for (uint32_t first = 0; first < count; first += kLanes) {
    const uint32_t index = first + lane();
    const uint64_t length = index < count ? spans[index].length : 0, upTo = end + sumUpToLane(length);
    if (index < count) spans[index].from = origin + upTo - length;
    end = fromLane(upTo, kLanes - 1);
  }
  return end <= reader.size;
}

// Texts that are each a prefix of the one before, and a suffix.
struct PrefixedTexts {
  // Until `write`, each span has the length of its prefix and that of its suffix.
  DEVICE_FUNCTION bool readLengths() {
    Span* const own = spans;
    if (!readDeltas(reader, count, [=](uint32_t index, uint64_t length) { own[index].from = length; }))
      return false;
    if (!readDeltas(reader, count, [=](uint32_t index, uint64_t length) { own[index].length = length; }))
      return false;
    uint64_t suffixes = 0, all = 0;
    bool isSound = true;
    for (uint32_t index = lane(); index < count; index += kLanes) {
      isSound &=
          spans[index].from <= (index > 0 ? uint64_t{spans[index - 1].from} + spans[index - 1].length : 0);
      suffixes += spans[index].length;
      all += uint64_t{spans[index].from} + spans[index].length;
    }
    bytes = sumOfWarp(all);
    return sumOfWarp(suffixes) <= reader.left() && !lanesWhere(!isSound);
  }

  // `origin` is the place of `target`, which has room for `bytes`.
  DEVICE_FUNCTION void write(uint8_t* target, uint32_t origin) {
    for (uint32_t index = 0, at = 0, previous = 0; index < count; ++index) {
      const uint32_t prefix = spans[index].from, suffix = spans[index].length;
      copyByWarp(target + at, target + previous, prefix);
      copyByWarp(target + at + prefix, reader.skip(suffix), suffix);
      syncLanes();
      if (lane() == 0) spans[index] = {origin + at, prefix + suffix};
      previous = at;
      at += prefix + suffix;
    }
  }

  ByteReader reader;
  uint32_t count;
  Span* spans;
  uint64_t bytes = 0;
};
