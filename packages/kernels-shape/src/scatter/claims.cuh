// Of equal indices the last must win, whichever thread comes last. So an index claims its row, and the
// greatest claim decides what is written there.
#pragma once

#include <warpdock/clear.hpp>
#include <warpdock/divisor.hpp>
#include <warpdock/each.hpp>
#include <warpdock/hash.hpp>

// For each row of the target, the last position among the indices that names it, plus one. If the target is
// much longer than the indices, this is a hash table, so that neither time nor memory depends on the target's
// length.
template <typename Index>
struct Claims {
  // Gives whether another position has claimed the row too.
  __device__ bool claim(uint32_t position) const {
    const uint64_t row = rowAt(position);
    if (row >= rows) return false;
    const uint32_t own = position + 1;
    const auto [slot, seen] = find(row, [&](uint32_t* at) {
      // Reading first spares most writes where many indices are equal.
      const uint32_t held = isHashed || mustRepeat ? *static_cast<volatile uint32_t*>(at) : 0;
      if (held > 0 || !isHashed) return held;
      const uint32_t before = atomicCAS(at, 0, own);
      return before > 0 ? before : own;
    });
    return seen < own ? atomicMax(slot, own) > 0 : seen > own;
  }

  // The row that this position writes, or -1.
  __device__ int64_t destinationOf(int64_t position, bool mayRepeat = true) const {
    const uint64_t row = rowAt(position);
    const bool wins =
        row < rows &&
        (!mayRepeat || find(row, [](const uint32_t* at) { return *at; }).second == position + 1);
    return wins ? static_cast<int64_t>(row) : -1;
  }

  // Gives the first slot of the row's sequence that is empty or its own, and what that holds.
  template <typename Read>
  __device__ std::pair<uint32_t*, uint32_t> find(uint64_t row, Read read) const {
    if (!isHashed) return {slots + row, read(slots + row)};
    for (uint64_t slot = __umul64hi(wd::hashOf(row), count);; slot = slot + 1 == count ? 0 : slot + 1) {
      const uint32_t held = read(slots + slot);
      if (held == 0 || rowAt(held - 1) == row) return {slots + slot, held};
    }
  }

  // As an unsigned number, a negative index is past the end too.
  __device__ uint64_t rowAt(int64_t position) const { return int64_t{indices[position]}; }

  uint32_t* slots;
  uint64_t count;
  bool isHashed, mustRepeat;
  const Index* indices;
  uint64_t rows;
};

template <typename Word>
struct Move {
  Word* target;
  const Word* rows;
  wd::Divisor width;
};

// A step of `moveEach` that writes every row, whoever else names it.
template <typename Index, typename Word>
struct MoveAll {
  // Loads that are marked as streaming leave the cache to the target.
  __device__ wd::Placed<Word> load(int64_t at) const {
    const auto [position, column] = move.width.divide(at);
    const int64_t row = __ldcs(indices + position);
    return {__ldcs(move.rows + at), row >= 0 && row < length ? row * move.width.value + column : -1};
  }
  __device__ void store(int64_t, const wd::Placed<Word>& loaded) const { loaded.storeIn(move.target); }

  Move<Word> move;
  const Index* indices;
  int64_t length;
};
