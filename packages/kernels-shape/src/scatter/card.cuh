// Chooses how to scatter on a card. Usually every index makes its claim, and then the winners are written.
#pragma once

#include "few.cuh"
#include "repair.cuh"

template <typename Index, typename Word>
struct MoveWinners {
  __device__ wd::Placed<Word> load(int64_t at) const {
    const auto [position, column] = move.width.divide(at);
    return {move.rows[at], claims.destinationOf(position, *hasRepeats) * move.width.value + column};
  }
  __device__ void store(int64_t, const wd::Placed<Word>& loaded) const { loaded.storeIn(move.target); }

  Move<Word> move;
  Claims<Index> claims;
  const uint32_t* hasRepeats;
};

template <typename Index>
struct ClaimRows {
  // From the last, so that most repeats find a later claim.
  __device__ void operator()(int64_t index) const {
    if (claims.claim(positions - 1 - index) && !*hasRepeats) *hasRepeats = 1;
  }

  Claims<Index> claims;
  int64_t positions;
  uint32_t* hasRepeats;
};

template <typename Index, typename Word>
void scatterOnCard(wd::Workspace& work, const wd::Input<Index>& indices, int64_t length, bool areDistinct,
                   const Move<Word>& move) {
  const int64_t positions = indices.size, words = positions * move.width.value;
  if (positions == 0) return;
  if (areDistinct) return wd::moveEach(work, words, MoveAll<Index, Word>{move, indices.data, length});
  if (areFew(positions, words)) return scatterFew(work, indices, length, move);
  // In slots. A table of this size is quick to clear, and stays in the cache.
  const int64_t smallTable = std::min<int64_t>(256 * positions, 1 << 21);
  const bool isHashed = length > std::max(smallTable, 2 * positions);
  const int64_t count = isHashed ? 5 * positions / 2 : length;
  Claims<Index> claims{nullptr,      static_cast<uint64_t>(count), isHashed, positions > length,
                       indices.data, static_cast<uint64_t>(length)};
  // Claims in a large table miss the cache, which would take longer than moving narrow rows.
  const bool writesFirst =
      length > smallTable && length >= positions && move.width.value * sizeof(Word) <= 16;
  claims.slots = work.take<uint32_t>(count + 1);
  if (writesFirst) return writeAndRepair(work, positions, move, claims);
  wd::clear(work, claims.slots, count + 1);
  uint32_t* const hasRepeats = claims.slots + count;
  wd::forEach(work, positions, ClaimRows<Index>{claims, positions, hasRepeats});
  wd::moveEach(work, words, MoveWinners<Index, Word>{move, claims, hasRepeats});
}
