#pragma once

#include "../tables.hpp"

// In the order of CODECS in decompress.ts.
enum Codec { kStored, kSnappy, kLz4, kLz4Hadoop, kLz4Frame, kZstd, kGzip, kBrotli };

// A row of the table of blocks.
struct Block {
  DEVICE_FUNCTION bool fits(Memory<const uint8_t> source, Memory<uint8_t> target) const {
    return source.has(from, storedBytes) && target.has(to, bytes) && storedBytes <= INT32_MAX &&
           bytes <= INT32_MAX;
  }

  int64_t codec, from, storedBytes, to, bytes;
};
