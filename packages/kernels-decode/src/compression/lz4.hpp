// The two ways in which files wrap LZ4's blocks.
#pragma once

#include "sequences.hpp"

// Each block follows its two lengths, which are big-endian.
DEVICE_FUNCTION bool expandHadoopLz4(ByteReader reader, Window window) {
  const auto length = [&] {
    uint32_t value = 0;
    for (int byte = 0; byte < 4; ++byte) value = value << 8 | reader.byte();
    return value;
  };
  while (reader.left() > 0) {
    const uint64_t end = uint64_t{window.at} + length();
    const ByteReader block = reader.take(length());
    if (reader.hasFailed || !expand<Lz4>(block.data, block.size, window) || window.at != end) return false;
  }
  return window.at == window.size;
}

DEVICE_FUNCTION bool expandLz4Frame(ByteReader reader, Window window) {
  constexpr uint32_t kMagic = 0x184d2204, kIsStored = 1u << 31;
  constexpr uint8_t kHasDictionary = 1, kHasSize = 8, kHasBlockChecksums = 16;
  if (reader.littleEndian(4) != kMagic) return false;
  const uint8_t flags = reader.byte();
  if (flags >> 6 != 1 || flags & kHasDictionary) return false;
  // The largest block's size, and the header's checksum.
  reader.skip(2 + (flags & kHasSize ? 8 : 0));
  while (const uint32_t header = reader.littleEndian(4)) {
    const ByteReader block = reader.take(header & ~kIsStored);
    if (header & kIsStored) {
      if (block.size > window.size - window.at) return false;
      copyByWarp(window.data + window.at, block.data, block.size);
      syncLanes();
      window.at += block.size;
    } else if (!expand<Lz4>(block.data, block.size, window)) {
      return false;
    }
    if (flags & kHasBlockChecksums) reader.skip(4);
  }
  return !reader.hasFailed && window.at == window.size;
}
