// Moves ranges of files into a device's memory. One thread copies from the page cache far more slowly than a
// card takes the bytes, so many threads each read a piece.
#pragma once

#include <cstdint>
#include <vector>

#include "transfer/staging.h"

namespace warpdock {

struct FileRange {
  int descriptor;
  uint64_t position;
  size_t bytes;
};

// Lays the ranges end to end from `target` on. It returns once the copies are queued on `stream`, which must
// be idle. It may be called on any thread.
void readFileRanges(Device& device, Stream& stream, char* target, const std::vector<FileRange>& ranges);

}  // namespace warpdock
