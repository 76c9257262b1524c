// Parquet's mix of repeated and bit-packed runs, for levels and for indices into a dictionary.
#pragma once

#include "output.hpp"

// A reader spends as long on the start of a run as on some tens of values, so shorter repeats are packed.
constexpr int64_t kShortestRepeat = 32;
// The header of a packed run then takes one byte, as other writers' do.
constexpr int64_t kLongestPacked = 63 * 8;

// Values come in groups of eight, and the last is filled with zeros.
template <typename T>
void appendPacked(Output& output, const T* values, int64_t count, int width) {
  const int64_t groups = wd::divideUp(count, 8), bytes = groups * width;
  char* to = putVarint(output.room(bytes + 16), groups << 1 | 1);
  char* const end = to + bytes;
  uint64_t bits = 0;
  int held = 0;
  for (int64_t index = 0; index < count; ++index) {
    bits |= uint64_t{values[index]} << held;
    held += width;
    if (held < 32) continue;
    memcpy(to, &bits, 4);
    to += 4;
    bits >>= 32;
    held -= 32;
  }
  for (; to < end; bits >>= 8) *to++ = static_cast<char>(bits);
  output.endAt(end);
}

template <typename T>
void appendRuns(Output& output, const T* values, int64_t count, int width) {
  const auto repeatsAt = [&](int64_t first) {
    int64_t end = first + 1;
    while (end < count && values[end] == values[first]) ++end;
    return end - first;
  };
  for (int64_t first = 0; first < count;) {
    int64_t end = first, repeats = 0;
    while (end < count && end - first < kLongestPacked && (repeats = repeatsAt(end)) < kShortestRepeat)
      end = std::min(count, end + 8);
    if (end > first) appendPacked(output, values + first, end - first, width);
    first = end;
    if (repeats < kShortestRepeat) continue;
    const uint32_t value = values[first];
    output.endAt(putVarint(output.room(10), repeats << 1));
    output.append(&value, wd::divideUp(width, 8));
    first += repeats;
  }
}
