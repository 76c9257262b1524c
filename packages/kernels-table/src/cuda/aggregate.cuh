// Reduces the groups of sorted rows. The rows are cut into equal chunks, whatever the groups' sizes, so a key
// that has most of the rows is no slower than many small ones. A group that spans chunks is put together by a
// scan.
#pragma once

#include <warpdock/pack.hpp>
#include <warpdock/scan_states.hpp>

#include "few_groups.cuh"

// What a chunk leaves to the next: the state since its last group ended, and whether any did.
template <typename Aggregate>
struct Carrying {
  struct State {
    typename Aggregate::State open;
    bool hasEnd;
  };

  WD_FUNCTION State start() const { return {aggregate.start(), false}; }
  WD_FUNCTION State merge(State a, State b) const {
    return b.hasEnd ? b : State{aggregate.merge(a.open, b.open), a.hasEnd};
  }

  Aggregate aggregate;
};

template <typename Aggregate>
struct Chunks {
  __device__ int64_t firstGroupOf(int64_t chunk) const {
    return chunk < count ? ends.countBefore(chunk * (rows / kWordRows)) : ends.beforeTile[ends.tiles];
  }

  Aggregate aggregate;
  Selection ends;
  int64_t rows, count;  // The first is a multiple of kWordRows.
  wd::Divisor width;
  typename Aggregate::State* heads;  // Each chunk's state up to the end of its first group.
  typename Carrying<Aggregate>::State* carries;
};

constexpr int kRunRows = 8;

// The sorted payloads from `row`, which is a multiple of kRunRows.
template <typename Payload>
__device__ void loadRun(Payload (&loaded)[kRunRows], const Payload* payloads, int64_t row) {
  constexpr int N = 16 / sizeof(Payload);
#pragma unroll
  for (int i = 0; i < kRunRows; i += N) {
    const auto pack = wd::Pack<Payload, N>::load(payloads + row + i);
    memcpy(loaded + i, &pack, sizeof pack);
  }
}

// Adds a run of values to `carry`, and stores each group that ends among them, at `at` and onwards. The first
// group to end may have begun earlier, so its state goes to `head` instead. The last row ends a group, so the
// padding after it is never part of a result.
template <typename Aggregate, typename T>
__device__ void addRun(const Chunks<Aggregate>& chunks, const T (&values)[kRunRows], uint32_t ends,
                       int64_t& at, typename Carrying<Aggregate>::State& carry,
                       typename Aggregate::State& head) {
#pragma unroll
  for (int i = 0; i < kRunRows; ++i) {
    chunks.aggregate.add(carry.open, wd::widen(values[i]), 0);
    if (!(ends >> i & 1)) continue;
    if (carry.hasEnd) {
      chunks.aggregate.put(at, carry.open);
    } else {
      head = carry.open;
    }
    carry = {chunks.aggregate.start(), true};
    at += chunks.width.value;
  }
}

// For several columns, a thread takes N neighbours in each chunk, and fetches their values by the sorted row
// numbers.
template <typename T, int N, typename Aggregate>
struct ReduceColumns {
  __device__ void operator()(int64_t thread) const {
    const int64_t index = thread * N;
    const auto [chunk, column] = chunks.width.divide(index);
    const int64_t end = std::min(chunks.ends.rows, (chunk + 1) * chunks.rows);
    int64_t at = chunks.firstGroupOf(chunk) * chunks.width.value + column;
    typename Carrying<Aggregate>::State carries[N];
#pragma unroll
    for (auto& carry : carries) carry = Carrying<Aggregate>{chunks.aggregate}.start();
#pragma unroll 1
    for (int64_t row = chunk * chunks.rows; row < end; row += kRunRows) {
      const int count = std::min<int64_t>(kRunRows, end - row);
      uint32_t rows[kRunRows];
      typename wd::Pack<T, N>::Bits packs[kRunRows];
      loadRun(rows, sortedRows, row);
#pragma unroll
      for (int i = 0; i < kRunRows; ++i)
        packs[i] = wd::Pack<T, N>::loadBits(values + (i < count ? rows[i] : 0) * chunks.width.value + column);
      const uint8_t ends = chunks.ends.words[row / uint64_t{kWordRows}] >> (row & (kWordRows - 1));
#pragma unroll
      for (int own = 0; own < N; ++own) {
        T run[kRunRows];
#pragma unroll
        for (int i = 0; i < kRunRows; ++i) run[i] = wd::bitCast<wd::Pack<T, N>>(packs[i]).elements[own];
        int64_t place = at + own;
        if (ends != 0) {
          addRun(chunks, run, ends, place, carries[own], chunks.heads[index + own]);
          continue;
        }
        // Within a large group, this spares a branch for each value.
#pragma unroll
        for (const T value : run) chunks.aggregate.add(carries[own].open, wd::widen(value), 0);
      }
      at += __popc(ends) * chunks.width.value;
    }
#pragma unroll
    for (int own = 0; own < N; ++own) chunks.carries[index + own] = carries[own];
  }

  Chunks<Aggregate> chunks;
  const uint32_t* sortedRows;
  const T* values;
};

// A single column has been sorted with its keys. A warp takes a chunk, so that it reads and writes
// consecutive memory.
template <typename T, typename Aggregate>
struct ReduceSorted {
  using Payload = KeyFor<wd::BitsOf<T>>;

  __device__ void operator()(int64_t index) const {
    const Carrying<Aggregate> carrying{chunks.aggregate};
    const int lane = threadIdx.x % wd::kWarp;
    const int64_t chunk = index / wd::kWarp, end = std::min(chunks.ends.rows, (chunk + 1) * chunks.rows);
    const bool isSorted = chunks.firstGroupOf(chunks.count) > 0;
    auto ofWarp = carrying.start();
#pragma unroll 1
    for (int64_t first = chunk * chunks.rows; isSorted && first < end; first += wd::kWarp * kRunRows) {
      // Lanes past the end go over the first run again, with no ends.
      const bool isWithin = first + lane * kRunRows < end;
      const uint64_t row = isWithin ? first + lane * kRunRows : first;
      Payload bits[kRunRows];
      T run[kRunRows];
      loadRun(bits, sorted, row);
#pragma unroll
      for (int i = 0; i < kRunRows; ++i) run[i] = wd::bitCast<T>(static_cast<wd::BitsOf<T>>(bits[i]));
      const uint32_t word = chunks.ends.words[row / kWordRows], shift = row % kWordRows;
      const int64_t group = chunks.ends.countBefore(row / kWordRows) + __popc(word & ((1u << shift) - 1));
      auto carry = lane == 0 ? ofWarp : carrying.start();
      const bool isOpenBefore = !carry.hasEnd;
      auto head = chunks.aggregate.start();
      int64_t at = group;
      addRun(chunks, run, isWithin ? word >> shift : 0, at, carry, head);
#pragma unroll
      for (int step = 1; step < wd::kWarp; step *= 2) {
        const auto earlier = wd::stateOfLane(carry, lane - step);
        if (lane >= step) carry = carrying.merge(earlier, carry);
      }
      auto before = wd::stateOfLane(carry, lane - 1);
      ofWarp = wd::stateOfLane(carry, wd::kWarp - 1);
      if (lane == 0) before = carrying.start();
      if (at > group && isOpenBefore) {
        head = chunks.aggregate.merge(before.open, head);
        if (before.hasEnd) {
          chunks.aggregate.put(group, head);
        } else {
          chunks.heads[chunk] = head;
        }
      }
    }
    if (lane == 0) chunks.carries[chunk] = ofWarp;
  }

  Chunks<Aggregate> chunks;
  const Payload* sorted;
};

// Stores the first group that ends in each chunk, once the scan has given what came before.
template <typename Aggregate>
struct FinishChunks {
  __device__ void operator()(int64_t index) const {
    const auto [chunk, column] = chunks.width.divide(index);
    const int64_t group = chunks.firstGroupOf(chunk);
    if (group == chunks.firstGroupOf(chunk + 1)) return;
    chunks.aggregate.put(group * chunks.width.value + column,
                         chunks.aggregate.merge(chunks.carries[index].open, chunks.heads[index]));
  }

  Chunks<Aggregate> chunks;
};

template <typename T, typename Aggregate>
void aggregateGroups(wd::Workspace& work, const Grouping& grouping, const T* values, int64_t width,
                     Aggregate aggregate) {
  // These are constants, so that the order of a sum doesn't depend on the card.
  const int64_t enoughThreads = width == 1 ? 1 << 19 : 1 << 18;
  const int64_t team = width == 1 ? wd::kWarp : 1, step = width == 1 ? team * kRunRows : kWordRows;
  const int64_t rows = wd::divideUp(grouping.rows * width * team, enoughThreads * step) * step;
  const int64_t count = wd::divideUp(grouping.rows, rows), tasks = count * width;
  Chunks<Aggregate> chunks{aggregate,
                           {},
                           rows,
                           count,
                           wd::Divisor(width),
                           work.take<typename Aggregate::State>(tasks),
                           work.take<typename Carrying<Aggregate>::State>(tasks)};
  if (width == 1) {
    const FewGroups<Aggregate> few(work, aggregate, grouping.rows);
    const auto groups = sortIntoGroups<KeyFor<wd::BitsOf<T>>>(work, grouping, {values, sizeof(T)}, few.most);
    chunks.ends = groups.ends;
    if (groups.codes) aggregateFewGroups(work, few, *groups.codes, values);
    wd::forEach(work, tasks * team, ReduceSorted<T, Aggregate>{chunks, groups.payloads});
  } else {
    const auto groups = sortIntoGroups<uint32_t>(work, grouping, {});
    chunks.ends = groups.ends;
    // Wide rows are usually embeddings, so only their dtypes have the code for eight bytes at a time.
    constexpr int N = std::is_same_v<wd::Wide<T>, float> ? 8 / sizeof(T) : 1;
    if (width % N == 0 && wd::Pack<T, N>::misalignmentOf(values) == 0) {
      wd::forEach(work, tasks / N, ReduceColumns<T, N, Aggregate>{chunks, groups.payloads, values});
    } else {
      wd::forEach(work, tasks, ReduceColumns<T, 1, Aggregate>{chunks, groups.payloads, values});
    }
  }
  wd::scanStates(work, Carrying<Aggregate>{aggregate}, chunks.carries, {1, count, width});
  wd::forEach(work, tasks, FinishChunks<Aggregate>{chunks});
}
