// Reads or writes one element of a buffer for each lane.
#pragma once

#include <type_traits>

#include "lanes.hpp"

// Neighbouring lanes often share a row of a tile, even where all the lanes don't.
constexpr int kNeighbours = 16;

// Whether each of these lanes takes part, with an offset that is `step` more than that of the one before.
template <typename Offset>
bool isRegular(const Offset* offsets, const uint8_t* flags, const uint8_t* guards, Offset step) {
  using Bits = std::make_unsigned_t<Offset>;
  uint64_t present[2][2];
  static_assert(sizeof present[0] == kNeighbours);
  std::memcpy(present[0], flags, kNeighbours);
  std::memcpy(present[1], guards, kNeighbours);
  if ((present[0][0] & present[0][1] & present[1][0] & present[1][1]) != 0x0101010101010101) return false;
  Bits strays = 0;
#pragma GCC unroll 1
  for (int i = 0; i < kNeighbours; ++i)
    strays |= offsets[i] ^ (static_cast<Bits>(offsets[0]) + static_cast<Bits>(step) * i);
  return strays == 0;
}

// Calls together(first, step) for each group of neighbours with a step of 0 or 1, and alone(lane) for others.
template <typename Offset, typename Together, typename Alone>
void byNeighbours(const Offset* offsets, const uint8_t* guards, const Lanes& lanes, Together together,
                  Alone alone) {
  const uint8_t* const flags = lanes.active;
  for (int first = lanes.begin & -kNeighbours, end = lanes.end; first < end; first += kNeighbours) {
    const auto step = static_cast<std::make_unsigned_t<Offset>>(offsets[first + 1]) - offsets[first];
    if (step <= 1 && isRegular<Offset>(offsets + first, flags + first, guards + first, step)) {
      together(first, step);
    } else {
      for (int i = first; i < first + kNeighbours; ++i) alone(i, flags[i] & guards[i]);
    }
  }
}

// A lane whose guard is false gets 0. Its offset may be anything, and so may that of an idle lane.
template <typename Held, typename Stored, typename Offset>
void gather(Held* __restrict values, const Stored* data, int64_t displacement, const Offset* offsets,
            const uint8_t* guards, const Lanes& lanes) {
  const uint8_t* const flags = lanes.active;
  int first = lanes.begin, end = lanes.end;
  while (first < end && !(flags[first] & guards[first])) values[first++] = 0;
  while (first < end && !(flags[end - 1] & guards[end - 1])) values[--end] = 0;
  if (first >= end) return;

  // Usually the lanes read consecutive elements, or all the same one, and then the loop can be vectorised.
  // What lies between the elements of the first and the last lane is inside the buffer.
  using Bits = std::make_unsigned_t<Offset>;
  const Offset start = offsets[first];
  const Bits span = static_cast<Bits>(offsets[end - 1]) - start, step = span != 0;
  Bits strays = span != step * (end - 1 - first), expected = start;
  for (int i = first, last = strays ? 0 : end; i < last; ++i, expected += step)
    strays |= (offsets[i] ^ expected) & (Bits{0} - (flags[i] & guards[i]));
  const Stored* const from = data + (start + displacement);
  if (strays) {
    byNeighbours(
        offsets, guards, lanes,
        [&](int lane, bool isConsecutive) {
          const Stored* const own = data + (offsets[lane] + displacement);
          if (isConsecutive) {
            for (int i = 0; i < kNeighbours; ++i) values[lane + i] = own[i];
          } else {
            std::fill_n(values + lane, kNeighbours, *own);
          }
        },
        [&](int lane, bool isPresent) { values[lane] = isPresent ? data[offsets[lane] + displacement] : 0; });
  } else if (step) {
    for (int i = first; i < end; ++i) values[i] = from[i - first] & (Held{0} - guards[i]);
  } else {
    const Held value = *from;
    for (int i = first; i < end; ++i) values[i] = value & (Held{0} - guards[i]);
  }
}

// Of lanes with one offset, the last wins.
template <typename Held, typename Stored, typename Offset>
void scatter(const Held* __restrict values, Stored* __restrict data, int64_t displacement,
             const Offset* offsets, const uint8_t* guards, const Lanes& lanes) {
  byNeighbours(
      offsets, guards, lanes,
      [&](int lane, bool isConsecutive) {
        Stored* const own = data + (offsets[lane] + displacement);
        if (isConsecutive) {
          for (int i = 0; i < kNeighbours; ++i) own[i] = values[lane + i];
        } else {
          *own = values[lane + kNeighbours - 1];
        }
      },
      [&](int lane, bool isPresent) {
        if (isPresent) data[offsets[lane] + displacement] = values[lane];
      });
}
