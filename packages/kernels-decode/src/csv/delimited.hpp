// What the kernels for delimited text share.
#pragma once

#include <vector>

#include "../tables.hpp"

// One character of UTF-8. A space stands for any run of spaces and tabs.
struct Delimiter {
  explicit Delimiter(const std::vector<int64_t>& bytes) : length(bytes.size()) {
    for (const int64_t byte : bytes) packed = packed << 8 | byte;
  }

  DEVICE_FUNCTION uint8_t last() const { return packed; }
  DEVICE_FUNCTION bool isSpaces() const { return packed == ' '; }

  DEVICE_FUNCTION bool endsAt(const uint8_t* text, int64_t at) const {
    if (text[at] != last() || at < length - 1) return false;
    for (int back = 1; back < length; ++back) {
      if (text[at - back] != static_cast<uint8_t>(packed >> 8 * back)) return false;
    }
    return true;
  }

  uint32_t packed = 0;
  int length;
};

// How many cells, bytes and lines come before a row. One more of these follows the last row.
struct RowStart {
  uint32_t cell, byte, line;
};

// What splitCells counts. `kept` are the whole rows that its tables had room for.
struct SplitTotals {
  int64_t keptRows, keptBytes, keptLines, rows, cells, lines;
};

DEVICE_FUNCTION bool isBlank(uint8_t byte) { return byte == ' ' || byte == '\t'; }
DEVICE_FUNCTION bool isBreak(uint8_t byte) { return byte == '\n' || byte == '\r'; }

// In the start of a text's span, this bit says that its quotes are doubled.
constexpr uint32_t kHasDoubledQuotes = 1u << 31;
