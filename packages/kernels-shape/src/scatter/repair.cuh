// Writes every row at once, and notes which of the target's rows are named more than once. Only those are
// then claimed, and written again by their winners. If no index repeats, the first pass is all the work.
#pragma once

#include "claims.cuh"

// Two bits for each cell, which are set when it is named once and when it is named again. If there are fewer
// cells than rows, rows share them by their hash. It starts as zeros.
class Repeats {
 public:
  static int64_t wordsFor(int64_t cells) { return 1 + wd::divideUp(cells, kCellsPerWord); }

  Repeats(uint32_t* memory, int64_t cells, int64_t rows)
      : any_(memory), words_(memory + 1), cells_(cells), isShared_(cells < rows) {}

  __device__ void note(uint64_t row) const {
    const auto [word, once] = placeOf(row);
    if ((atomicOr(word, once) & 3 * once) != once) return;
    atomicOr(word, 2 * once);
    if (!any()) *any_ = 1;
  }

  __device__ bool any() const { return *any_; }

  __device__ bool mayInclude(uint64_t row) const {
    const auto [word, once] = placeOf(row);
    return *word & 2 * once;
  }

 private:
  static constexpr int kCellsPerWord = 16;

  // The cell's word, and the lower of its two bits.
  __device__ std::pair<uint32_t*, uint32_t> placeOf(uint64_t row) const {
    // The table of claims uses the hash's high bits, so these are its low ones.
    const uint64_t cell = isShared_ ? __umul64hi(__brevll(wd::hashOf(row)), cells_) : row;
    return {words_ + cell / kCellsPerWord, 1u << 2 * (cell % kCellsPerWord)};
  }

  uint32_t *any_, *words_;
  uint64_t cells_;
  bool isShared_;
};

template <typename Index, typename Word>
struct MoveAll {
  struct Loaded {
    Word word;
    uint64_t row;
  };

  __device__ Loaded load(int64_t at) const {
    return {move.rows[at], claims.rowAt(move.width.quotientOf(at))};
  }

  __device__ void store(int64_t at, const Loaded& loaded) const {
    if (loaded.row >= claims.rows) return;
    const int64_t column = move.width.divide(at).remainder;
    move.target[loaded.row * move.width.value + column] = loaded.word;
    if (column == 0) repeats.note(loaded.row);
  }

  Move<Word> move;
  Claims<Index> claims;
  Repeats repeats;
};

constexpr int kRepairThreads = 256;

// Calls step(position) for each position whose row may be named twice, starting from the last.
template <typename Index, typename Step>
__global__ void __launch_bounds__(kRepairThreads)
    forEachRepeat(Claims<Index> claims, Repeats repeats, int64_t positions, Step step) {
  wd::awaitEarlierWork();
  if (!repeats.any()) return;
  for (int64_t position = positions - 1 - (blockIdx.x * kRepairThreads + threadIdx.x); position >= 0;
       position -= gridDim.x * kRepairThreads) {
    const uint64_t row = claims.rowAt(position);
    if (row < claims.rows && repeats.mayInclude(row)) step(claims, position);
  }
}

struct Claim {
  template <typename Index>
  __device__ void operator()(const Claims<Index>& claims, int64_t position) const {
    claims.claim(position);
  }
};

template <typename Word>
struct MoveIfWinner {
  template <typename Index>
  __device__ void operator()(const Claims<Index>& claims, int64_t position) const {
    const int64_t row = claims.destinationOf(position), width = move.width.value;
    for (int column = 0; row >= 0 && column < width; ++column)
      move.target[row * width + column] = move.rows[position * width + column];
  }

  Move<Word> move;
};

// For narrow rows, since one thread writes a whole row again.
template <typename Index, typename Word>
void writeAndRepair(wd::Workspace& work, int64_t positions, const Move<Word>& move,
                    const Claims<Index>& claims, const Repeats& repeats) {
  wd::moveEach(work, positions * move.width.value, MoveAll<Index, Word>{move, claims, repeats});
  // One wave of blocks, so that these two launches end quickly when they have nothing to do.
  const wd_device& device = work.call().device();
  const int64_t threads = std::min<int64_t>(positions, device.processor_count * device.threads_per_processor);
  const wd::Grid grid{wd::divideUp(threads, kRepairThreads), kRepairThreads};
  work.launchEarly(grid, forEachRepeat<Index, Claim>, claims, repeats, positions, Claim{});
  work.launchEarly(grid, forEachRepeat<Index, MoveIfWinner<Word>>, claims, repeats, positions,
                   MoveIfWinner<Word>{move});
}
