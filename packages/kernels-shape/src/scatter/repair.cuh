// Writes every row at once, and notes which of the target's rows are named more than once. Only those are
// then claimed, and written again by their winners. If no index repeats, the first pass is all the work.
#pragma once

#include <warpdock/cuda/ticket.cuh>
#include <warpdock/lanes.hpp>

#include "claims.cuh"

// Two bits for each cell, which are set when it is named once and when it is named again. If there are fewer
// cells than rows, rows share them by their hash. It starts as zeros.
class Repeats {
 public:
  static int64_t wordsFor(int64_t cells) { return wd::divideUp(cells, kCellsPerWord); }

  Repeats(uint32_t* words, int64_t cells, int64_t rows)
      : words_(words), cells_(cells), isShared_(cells < rows) {}

  // Gives whether this is the second time that the row's cell is named.
  __device__ bool name(uint64_t row) const {
    const auto [word, once] = placeOf(row);
    return (atomicOr(word, once) & 3 * once) == once;
  }

  __device__ void mark(uint64_t row) const {
    const auto [word, once] = placeOf(row);
    atomicOr(word, 2 * once);
  }

  __device__ bool areShared() const { return isShared_; }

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

  uint32_t* words_;
  uint64_t cells_;
  bool isShared_;
};

// It starts as zeros.
struct Progress {
  // More cells than this are named twice only where a table of claims for all the rows is as good.
  static constexpr uint32_t kMostCounted = 1 << 17;

  __device__ void count(uint32_t more) {
    if (__ldcg(&repeats) < kMostCounted) atomicAdd(&repeats, more);
  }

  uint32_t repeats, tickets, done;
};

constexpr int kRepairTile = wd::kEachThreads * wd::kEachItems;

// The first blocks only note the rows, so that the cache needn't hold the cells and the target at once.
template <typename Index, typename Word>
__global__ void __launch_bounds__(wd::kEachThreads)
    noteAndWrite(MoveAll<Index, Word> step, Repeats repeats, int64_t positions, Progress* progress) {
  wd::awaitEarlierWork();
  const int64_t block = blockIdx.x - wd::divideUp(positions, kRepairTile);
  if (block >= 0) return wd::moveTile(step, positions * step.move.width.value, block);
  uint64_t rows[wd::kEachItems];
  bool isRepeat[wd::kEachItems];
#pragma unroll
  for (int i = 0; i < wd::kEachItems; ++i) {
    const int64_t position = int64_t{blockIdx.x} * kRepairTile + i * wd::kEachThreads + threadIdx.x;
    rows[i] = position < positions ? step.indices[position] : step.length;
  }
#pragma unroll
  for (int i = 0; i < wd::kEachItems; ++i) isRepeat[i] = rows[i] < step.length && repeats.name(rows[i]);
  uint32_t count = 0;
#pragma unroll
  for (int i = 0; i < wd::kEachItems; ++i) {
    if (isRepeat[i]) repeats.mark(rows[i]);
    count += isRepeat[i];
  }
  count = wd::sumOfLanes(count);
  if (count > 0 && threadIdx.x % wd::kWarp == 0) progress->count(count);
}

// A step of `moveEach`, for rows of one word that have all been written. Equal rows need no winner.
template <typename Index, typename Word>
struct NoteOverwritten {
  __device__ int64_t load(int64_t at) const {
    const auto [word, row] = step.load(at);
    return step.move.target[std::max<int64_t>(row, 0)] == word ? -1 : row;
  }
  __device__ void store(int64_t, int64_t row) const {
    if (row < 0) return;
    repeats.mark(row);
    progress->count(1);
  }

  MoveAll<Index, Word> step;
  Repeats repeats;
  Progress* progress;
};

template <typename Index, typename Word>
void writeAndNote(wd::Workspace& work, int64_t positions, const MoveAll<Index, Word>& step,
                  const Repeats& repeats, Progress* progress) {
  constexpr int64_t kCachedBytes = 32 << 20, kManyPositions = 1 << 21;
  const int64_t width = step.move.width.value, words = positions * width;
  // If the cache holds the target, reading tiny rows back is quicker than an atomic operation for each.
  if constexpr (sizeof(Word) <= 2) {
    if (width == 1 && positions >= kManyPositions && step.length * sizeof(Word) <= kCachedBytes) {
      wd::moveEach(work, words, step);
      return wd::moveEach(work, words, NoteOverwritten<Index, Word>{step, repeats, progress});
    }
  }
  work.launchEarly(
      {wd::divideUp(positions, kRepairTile) + wd::divideUp(words, kRepairTile), wd::kEachThreads},
      noteAndWrite<Index, Word>, step, repeats, positions, progress);
}

// Large blocks are few, so their polling doesn't hold up the counter that they wait for.
constexpr int kWaitingThreads = 1024;

// Three steps, which clear the claims, make them and write the winners. They share a launch, because it often
// has nothing to do. Each step has as many parts as there are blocks, and waits for the parts of the last.
template <typename Index, typename Word>
__global__ void __launch_bounds__(kWaitingThreads)
    repair(Move<Word> move, Claims<Index> claims, Repeats repeats, int64_t positions, Progress* progress) {
  wd::awaitEarlierWork();
  const uint32_t count = progress->repeats;
  if (count == 0) return;
  // Few repeats need only a small table, which stays in the cache.
  if (count < Progress::kMostCounted && !repeats.areShared() && 8 * count < claims.count) {
    claims.count = 8 * count;
    claims.isHashed = true;
  }
  const int64_t stride = gridDim.x * kWaitingThreads, width = move.width.value;
  for (uint32_t ticket; (ticket = wd::takeTicket(&progress->tickets)) < 3 * gridDim.x;) {
    const uint32_t step = ticket / gridDim.x, first = ticket % gridDim.x * kWaitingThreads + threadIdx.x;
    if (threadIdx.x == 0) {
      while (*static_cast<volatile uint32_t*>(&progress->done) < step * gridDim.x) __nanosleep(400);
      __threadfence();
    }
    __syncthreads();
    for (uint64_t slot = first; step == 0 && slot < claims.count; slot += stride) claims.slots[slot] = 0;
    // From the last, so that most repeats find a later claim.
    for (int64_t position = positions - 1 - first; step > 0 && position >= 0; position -= stride) {
      const uint64_t row = claims.rowAt(position);
      if (row >= claims.rows || !repeats.mayInclude(row)) continue;
      if (step == 1) {
        claims.claim(position);
      } else if (claims.destinationOf(position) >= 0) {
        for (int column = 0; column < width; ++column)
          move.target[row * width + column] = move.rows[position * width + column];
      }
    }
    __syncthreads();
    if (threadIdx.x > 0) continue;
    __threadfence();
    atomicAdd(&progress->done, 1u);
  }
}

// For narrow rows, since one thread writes a whole row again.
template <typename Index, typename Word>
void writeAndRepair(wd::Workspace& work, int64_t positions, const Move<Word>& move,
                    const Claims<Index>& claims) {
  const int64_t cells = std::min<int64_t>(claims.rows, 128 * positions);
  const int64_t size = sizeof(Progress) / sizeof(uint32_t) + Repeats::wordsFor(cells);
  uint32_t* const memory = work.take<uint32_t>(size);
  wd::clear(work, memory, size);
  auto* const progress = reinterpret_cast<Progress*>(memory);
  const Repeats repeats(reinterpret_cast<uint32_t*>(progress + 1), cells, claims.rows);
  const MoveAll<Index, Word> step{move, claims.indices, static_cast<int64_t>(claims.rows)};
  writeAndNote(work, positions, step, repeats, progress);
  const wd_device& device = work.call().device();
  const int64_t threads = std::min<int64_t>(positions, device.processor_count * device.threads_per_processor);
  work.launchEarly({wd::divideUp(threads, kWaitingThreads), kWaitingThreads}, repair<Index, Word>, move,
                   claims, repeats, positions, progress);
}
