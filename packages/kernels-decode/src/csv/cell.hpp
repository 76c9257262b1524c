// The text of one cell.
#pragma once

#include "../numbers/decimal.hpp"
#include "delimited.hpp"

// The bytes of the white space at `at`, by JavaScript's definition, or 0.
DEVICE_FUNCTION int spaceAt(const uint8_t* at, const uint8_t* end) {
  if (*at < 0x80) return *at == ' ' || (*at >= '\t' && *at <= '\r');
  if (end - at >= 2 && *at == 0xc2) return at[1] == 0xa0 ? 2 : 0;
  if (end - at < 3) return 0;
  const uint32_t bytes = at[0] << 16 | at[1] << 8 | at[2];
  const bool isSpace = (bytes >= 0xe28080 && bytes <= 0xe2808a) || bytes == 0xe19a80 || bytes == 0xe280a8 ||
                       bytes == 0xe280a9 || bytes == 0xe280af || bytes == 0xe2819f || bytes == 0xe38080 ||
                       bytes == 0xefbbbf;
  return isSpace ? 3 : 0;
}

DEVICE_FUNCTION bool isVisible(uint8_t byte) { return static_cast<int8_t>(byte) > ' '; }
DEVICE_FUNCTION bool isOrdinary(uint8_t byte) { return static_cast<int8_t>(byte) > '"'; }

struct Cell {
  // From all that stands between two delimiters. Blanks stay only if they are in quotes.
  static DEVICE_FUNCTION Cell of(const uint8_t* begin, const uint8_t* end) {
    if (begin < end && isOrdinary(*begin) && isOrdinary(end[-1])) return {begin, end, false};
    while (begin < end && (isBlank(*begin) || isBreak(*begin))) ++begin;
    while (begin < end && (isBlank(end[-1]) || end[-1] == '\r')) --end;
    if (end - begin >= 2 && *begin == '"' && end[-1] == '"') return {begin + 1, end - 1, true};
    return Cell{begin, end, false}.trimmed();
  }

  DEVICE_FUNCTION Cell trimmed() const {
    Cell cell = *this;
    while (!cell.isEmpty() && !isVisible(*cell.begin)) {
      const int length = spaceAt(cell.begin, end);
      if (length == 0) break;
      cell.begin += length;
    }
    while (!cell.isEmpty() && !isVisible(cell.end[-1])) {
      const uint8_t* last = cell.end - 1;
      while (last > cell.begin && cell.end - last < 3 && (*last & 0xc0) == 0x80) --last;
      if (spaceAt(last, cell.end) != cell.end - last) break;
      cell.end = last;
    }
    return cell;
  }

  DEVICE_FUNCTION bool isEmpty() const { return begin == end; }

  DEVICE_FUNCTION bool isMissing() const {
    if (isEmpty()) return true;
    const uint8_t* const word = begin + (*begin == '#');
    return isWord(word, end, "na") || isWord(word, end, "n/a") || isWord(begin, end, "null") ||
           isWord(begin, end, "none");
  }

  DEVICE_FUNCTION bool has(uint8_t byte) const {
#if !WD_CUDA
    if (end - begin > 8) return memchr(begin, byte, end - begin);
#endif
    bool isFound = false;
    for (const uint8_t* at = begin; at < end; ++at) isFound |= *at == byte;
    return isFound;
  }

  // Whether its first apostrophe is one that keeps a spreadsheet from running it as a formula.
  DEVICE_FUNCTION bool isGuarded() const {
    const uint8_t* at = begin;
    while (at < end && *at == '\'') ++at;
    if (at == begin || at == end) return false;
    if (*at == '\t' || *at == '\r') return true;
    at = Cell{at, end, false}.trimmed().begin;
    return at < end && (*at == '=' || *at == '+' || *at == '-' || *at == '@');
  }

  const uint8_t *begin, *end;
  bool isQuoted;
};

// The rows that splitCells has found. Its tables are checked as they are used.
struct Grid {
  struct Row {
    uint32_t first, count;
  };

  DEVICE_FUNCTION Row rowAt(int64_t index) const {
    if (index < 0 || index >= rows) return {0, 0};
    const uint32_t first = starts[index].cell, end = starts[index + 1].cell;
    return first <= end && end <= cells ? Row{first, end - first} : Row{0, 0};
  }

  // With its quotes and blanks. A cell that the row lacks is empty.
  DEVICE_FUNCTION Cell wholeCell(Row row, uint32_t position) const {
    if (position >= row.count) return {text, text, false};
    const uint32_t index = row.first + position, begin = index > 0 ? ends[index - 1] + 1 : 0;
    const uint32_t end = ends[index] - (position + 1 < row.count ? delimiter.length - 1 : 0);
    return begin <= end && end <= size ? Cell{text + begin, text + end, false} : Cell{text, text, false};
  }

  DEVICE_FUNCTION Cell cell(Row row, uint32_t position) const {
    const Cell whole = wholeCell(row, position);
    return Cell::of(whole.begin, whole.end);
  }

  const uint8_t* text;
  const uint32_t* ends;
  const RowStart* starts;
  int64_t size, cells, rows;
  Delimiter delimiter;
};
