// A row of the table of headers, as scan-pages.ts describes it.
#pragma once

#include "page.hpp"

enum Kind { kData, kIndex, kDictionary, kDataV2 };

struct Header {
  int64_t kind = -1, at = 0, from = 0, storedBytes = -1, bytes = -1, values = 0, encoding = 0;
  int64_t repetitionBytes = -1, definitionBytes = -1, isCompressed = 1, checksum = -1;
};

// Each unpacked page starts at a place that is aligned for any value.
DEVICE_FUNCTION int64_t roomFor(const Header& header) { return (header.bytes + 15) / 16 * 16; }
