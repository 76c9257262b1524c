// Of equal indices the last must win, whichever thread comes last. So each index first claims its row, and
// only the rows with the winning claims are written.
#pragma once

#include <warpdock/divisor.hpp>
#include <warpdock/each.hpp>
#include <warpdock/hash.hpp>
#include <warpdock/map.hpp>

// For each row of the target, the last position among the indices that names it, plus one. If the target is
// much longer than the indices, this is a hash table, so that neither time nor memory depends on the target's
// length.
template <typename Index>
struct Claims {
  __device__ void claim(uint32_t position) const {
    const uint64_t row = rowAt(position);
    if (row >= rows) return;
    const uint32_t own = position + 1;
    const auto [slot, seen] = find(row, [&](uint32_t* at) {
      // Reading first spares most writes where many indices are equal.
      const uint32_t held = isHashed || mustRepeat ? *static_cast<volatile uint32_t*>(at) : 0;
      if (held > 0 || !isHashed) return held;
      const uint32_t before = atomicCAS(at, 0, own);
      return before > 0 ? before : own;
    });
    if (seen < own) atomicMax(slot, own);
  }

  // The row that this position writes, or -1.
  __device__ int64_t destinationOf(int64_t position) const {
    const uint64_t row = rowAt(position);
    const bool wins = row < rows && find(row, [](const uint32_t* at) { return *at; }).second == position + 1;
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

template <typename Word, typename Destinations>
struct MoveWords {
  __device__ wd::Placed<Word> load(int64_t at) const {
    const auto [position, column] = move.width.divide(at);
    return {move.rows[at], destinations.destinationOf(position) * move.width.value + column};
  }
  __device__ void store(int64_t, const wd::Placed<Word>& loaded) const { loaded.storeIn(move.target); }

  Move<Word> move;
  Destinations destinations;
};

template <typename Table>
struct ClaimRows {
  // From the last, so that most repeats find a later claim.
  __device__ void operator()(int64_t index) const { claims.claim(positions - 1 - index); }

  Table claims;
  int64_t positions;
};

// Claims in a large table miss the cache. So a far smaller table first finds the rows that may be named
// twice, and only those are claimed. A cell has two bits, for being named once and being named again, and
// rows may share it.
template <typename Index>
struct FilteredClaims {
  static constexpr int kCellsPerWord = 16;

  __device__ void mark(int64_t position) const {
    const uint64_t row = claims.rowAt(position), cell = cellOf(row);
    const uint32_t once = 1u << 2 * (cell % kCellsPerWord);
    if (row >= claims.rows) return;
    uint32_t* const word = words + cell / kCellsPerWord;
    if ((atomicOr(word, once) & 3 * once) == once) atomicOr(word, 2 * once);
  }

  __device__ void claim(uint32_t position) const {
    if (mayRepeat(claims.rowAt(position))) claims.claim(position);
  }

  __device__ int64_t destinationOf(int64_t position) const {
    const uint64_t row = claims.rowAt(position);
    return mayRepeat(row)      ? claims.destinationOf(position)
           : row < claims.rows ? static_cast<int64_t>(row)
                               : -1;
  }

  __device__ bool mayRepeat(uint64_t row) const {
    const uint64_t cell = cellOf(row);
    return row < claims.rows && words[cell / kCellsPerWord] >> 2 * (cell % kCellsPerWord) & 2;
  }

  __device__ uint64_t cellOf(uint64_t row) const {
    // The hash table uses the hash's high bits, so these are its low ones.
    return cells == claims.rows ? row : __umul64hi(__brevll(wd::hashOf(row)), cells);
  }

  Claims<Index> claims;
  uint32_t* words;
  uint64_t cells;
};

template <typename Index>
struct MarkRows {
  __device__ void operator()(int64_t position) const { filtered.mark(position); }

  FilteredClaims<Index> filtered;
};

constexpr int kFewIndices = 4096, kFewThreads = 1024;

// With few indices, the launches would take most of the time. So each block makes all the claims for itself.
template <typename Index, typename Word>
__global__ void __launch_bounds__(kFewThreads)
    scatterFew(Claims<Index> claims, int positions, Move<Word> move) {
  wd::awaitEarlierWork();
  __shared__ uint32_t slots[5 * kFewIndices / 2];
  claims.slots = slots;
  for (uint32_t slot = threadIdx.x; slot < claims.count; slot += kFewThreads) slots[slot] = 0;
  __syncthreads();
  for (int position = threadIdx.x; position < positions; position += kFewThreads) claims.claim(position);
  __syncthreads();
  const MoveWords<Word, Claims<Index>> words{move, claims};
  for (int at = blockIdx.x * kFewThreads + threadIdx.x; at < positions * move.width.value;
       at += gridDim.x * kFewThreads)
    words.store(at, words.load(at));
}

template <typename Index, typename Word>
void scatterOnCard(wd::Workspace& work, const wd::Input<Index>& indices, int64_t length,
                   const Move<Word>& move) {
  const int64_t positions = indices.size, words = positions * move.width.value;
  const bool areFew = positions <= kFewIndices && words <= 1 << 20;
  // In slots. A table of this size is quick to clear, and stays in the cache.
  const int64_t smallTable = areFew ? 2 * positions : std::min<int64_t>(256 * positions, 1 << 21);
  const bool isHashed = length > std::max(smallTable, 2 * positions);
  const int64_t count = isHashed ? 5 * positions / 2 : length;
  Claims<Index> claims{nullptr,      static_cast<uint64_t>(count), isHashed, positions > length,
                       indices.data, static_cast<uint64_t>(length)};
  if (areFew) {
    const int64_t blocks =
        std::min<int64_t>(wd::divideUp(words, kFewThreads), 2 * work.call().device().processor_count);
    return work.launchEarly({blocks, kFewThreads}, scatterFew<Index, Word>, claims, positions, move);
  }

  using Filtered = FilteredClaims<Index>;
  const int64_t cells = length > smallTable && length >= positions ? std::min(length, 32 * positions) : 0;
  const int64_t size = count + wd::divideUp(cells, Filtered::kCellsPerWord);
  claims.slots = work.take<uint32_t>(size);
  if (work.isPlanning()) return;
  wd::map(work.call(), wd::Identity{}, wd::Output<uint32_t>(claims.slots, &size, 1, size), 0u);
  const auto claimAndMove = [&](auto table) {
    wd::forEach(work, positions, ClaimRows<decltype(table)>{table, positions});
    wd::moveEach(work, words, MoveWords<Word, decltype(table)>{move, table});
  };
  if (cells == 0) return claimAndMove(claims);
  const Filtered filtered{claims, claims.slots + count, static_cast<uint64_t>(cells)};
  wd::forEach(work, positions, MarkRows<Index>{filtered});
  claimAndMove(filtered);
}
