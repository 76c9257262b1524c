// A stable radix sort of keys with a payload, a byte at a time. Each pass reads and writes the data once: a
// block ranks its tile, and learns from the tiles before it where each digit's run goes (the Onesweep method
// of Adinets and Merrill). CUB sorts in the same way, but its passes are fixed on the host, and ours are
// chosen on the card.
#pragma once

#include <warpdock/clear.hpp>
#include <warpdock/cuda/ticket.cuh>

#include "lanes_with.cuh"
#include "sort_plan.cuh"

struct NoPayload {};

template <typename Key, typename Payload>
struct SortTile {
  static constexpr bool kHasPayload = !std::is_empty_v<Payload>;
  static constexpr int kThreads = 512, kWarps = kThreads / wd::kWarp;
  static constexpr int kItems = sizeof(Key) == 8 || sizeof(Payload) == 8 ? 11 : 16;
  static constexpr int kSize = kThreads * kItems;

  // They take turns, so that the tile fits in 64 KiB.
  union {
    Key keys[kSize];
    Payload payloads[kSize];
  };
  uint32_t counts[kWarps][kDigits];  // And later each warp's first place in the tile, by digit.
  uint32_t shifts[kDigits];          // From a place in the tile to that in the array.
};

// What a tile tells the later ones of a digit: its own count, or that of all tiles up to it. It names its
// pass, so that the array needs no clearing between passes.
struct Progress {
  static __device__ void post(uint64_t* to, int pass, bool isTotal, uint32_t count) {
    const uint64_t word = static_cast<uint64_t>(2 * pass + 2 + isTotal) << 32 | count;
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to), "l"(word) : "memory");
  }

  static __device__ uint64_t read(const uint64_t* from) {
    uint64_t word;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(from) : "memory");
    return word;
  }

  // Blocks take their tiles by ticket, so every wait ends.
  static __device__ uint32_t countBefore(const uint64_t* ofDigit, int tile, int pass) {
    uint32_t count = 0;
    while (tile > 0) {
      const uint64_t word = read(ofDigit + int64_t{tile - 1} * kDigits);
      const int stage = static_cast<int>(word >> 32) - 2 * pass - 2;
      if (stage < 0) continue;
      count += static_cast<uint32_t>(word);
      tile = stage == 1 ? 0 : tile - 1;
    }
    return count;
  }
};

template <typename Key, typename Payload>
struct Sorting {
  Unsorted<Key> input;
  Column payload;  // With no data, a row's payload is its number.
  SortPlan* plan;
  uint64_t* progress;
  Key *keys, *otherKeys;
  Payload *payloads, *otherPayloads;

  WD_FUNCTION Key* keysIn(int buffer) const { return buffer ? otherKeys : keys; }
  WD_FUNCTION Payload* payloadsIn(int buffer) const { return buffer ? otherPayloads : payloads; }
};

template <typename Key, typename Payload>
__global__ void __launch_bounds__(SortTile<Key, Payload>::kThreads, 2)
    sortPass(Sorting<Key, Payload> sorting, int pass) {
  wd::awaitEarlierWork();
  using Tile = SortTile<Key, Payload>;
  constexpr int kItems = Tile::kItems;
  extern __shared__ uint4 sortMemory[];
  Tile& tile = *reinterpret_cast<Tile*>(sortMemory);
  const int target = sorting.plan->targets[pass];
  if (target == SortPlan::kSkipped) return;
  const uint32_t ticket = wd::takeTicket(&sorting.plan->tickets[pass]);
  const int thread = threadIdx.x, lane = thread % wd::kWarp, warp = thread / wd::kWarp;
  const int64_t rows = sorting.input.rows, start = int64_t{ticket} * Tile::kSize;
  const int size = std::min<int64_t>(Tile::kSize, rows - start), own = warp * kItems * wd::kWarp + lane;
  const auto digitOf = [shift = 8 * pass](Key key) { return static_cast<uint32_t>(key >> shift) % kDigits; };

  const bool isRaw = pass == 0 && !sorting.plan->hasCodes;
  Key keys[kItems];
  const Column sortable =
      pass == 0 ? Column{sorting.input.codes, 2} : Column{sorting.keysIn(!target), sizeof(Key)};
  loadColumn<wd::kWarp>(keys, isRaw ? sorting.input.column : sortable, start + own, rows);
  uint32_t* const counts = tile.counts[warp];
#pragma unroll
  for (int i = 0; i < kDigits; i += wd::kWarp) counts[i + lane] = 0;
  __syncwarp();
  if (isRaw) {
#pragma unroll
    for (Key& key : keys) key = sorting.input.order.keyOf(key);
  }
  if (size < Tile::kSize) {
    // The last tile is padded with keys that come last.
#pragma unroll
    for (int i = 0; i < kItems; ++i) keys[i] = own + i * wd::kWarp < size ? keys[i] : ~Key{0};
  }

  // Counting before ranking lets later tiles learn of this one sooner.
#pragma unroll
  for (const Key key : keys) atomicAdd(&counts[digitOf(key)], 1u);
  __syncthreads();
  uint64_t* const progress = sorting.progress + thread;
  uint32_t total = 0;
  if (thread < kDigits) {
#pragma unroll
    for (int other = 0; other < Tile::kWarps; ++other) total += tile.counts[other][thread];
    Progress::post(progress + int64_t{ticket} * kDigits, pass, ticket == 0, total);
  }
  const uint32_t firstPlace = sumOfEarlierDigits(total);
  if (thread < kDigits) {
    uint32_t next = firstPlace;
#pragma unroll
    for (int other = 0; other < Tile::kWarps; ++other) {
      const uint32_t count = tile.counts[other][thread];
      tile.counts[other][thread] = next;
      next += count;
    }
  }
  __syncthreads();

  [[maybe_unused]] uint32_t places[kItems];
#pragma unroll
  for (int i = 0; i < kItems; ++i) {
    const uint32_t digit = digitOf(keys[i]), peers = lanesWith<8>(digit);
    const int leader = 31 - __clz(peers), before = __popc(peers & ((1u << lane) - 1));
    const uint32_t first = lane == leader ? atomicAdd(&counts[digit], before + 1) : 0;
    places[i] = __shfl_sync(~0u, first, leader) + before;
    tile.keys[places[i]] = keys[i];
  }

  [[maybe_unused]] Payload payloads[kItems];
  if constexpr (Tile::kHasPayload) {
    const Column column = pass == 0 ? sorting.payload : Column{sorting.payloadsIn(!target), sizeof(Payload)};
    if (column.data) {
      loadColumn<wd::kWarp>(payloads, column, start + own, rows);
    } else {
#pragma unroll
      for (int i = 0; i < kItems; ++i) payloads[i] = start + own + i * wd::kWarp;
    }
  }
  if (thread < kDigits) {
    const uint32_t before = Progress::countBefore(progress, ticket, pass);
    Progress::post(progress + int64_t{ticket} * kDigits, pass, true, before + total);
    tile.shifts[thread] = sorting.plan->starts[pass][thread] + before - firstPlace;
  }
  __syncthreads();

  // Each place's digit is kept beside `places`, in its upper half, since registers are short.
  Key* const keysOut = sorting.keysIn(target);
#pragma unroll
  for (int place = thread, i = 0; i < kItems; ++i, place += Tile::kThreads) {
    const Key key = tile.keys[place];
    if (place < size) keysOut[tile.shifts[digitOf(key)] + place] = key;
    places[i] |= digitOf(key) << 16;
    // Otherwise the compiler would keep the two halves apart after all.
    if constexpr (Tile::kHasPayload) asm volatile("" : "+r"(places[i]));
  }
  if constexpr (Tile::kHasPayload) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kItems; ++i) tile.payloads[places[i] & 0xffff] = payloads[i];
    __syncthreads();
    Payload* const payloadsOut = sorting.payloadsIn(target);
#pragma unroll
    for (int place = thread, i = 0; i < kItems; ++i, place += Tile::kThreads) {
      if (place < size) payloadsOut[tile.shifts[places[i] >> 16] + place] = tile.payloads[place];
    }
  }
}

// The result is in `keys` and `payloads`, which are padded to a multiple of 256 bytes. Nothing is sorted if
// the dictionary is tried and finds at most `mostUnsorted` keys.
template <typename Key, typename Payload>
Sorting<Key, Payload> sortRows(wd::Workspace& work, const Grouping& grouping, Column payload,
                               uint32_t mostUnsorted) {
  using Tile = SortTile<Key, Payload>;
  const int64_t rows = grouping.rows, tiles = wd::divideUp(rows, Tile::kSize),
                payloads = Tile::kHasPayload ? rows : 0;
  const int passes = grouping.keys.bytes;
  // Codes would not shorten the sort of narrower keys, nor pay for themselves with fewer rows.
  const bool triesCodes = (passes > 2 || mostUnsorted > 0) && rows >= 2 * kSampleRows;

  // These three lie together, and are cleared together.
  SortPlan* const plan = work.take<SortPlan>(1);
  Dictionary<Key>* const dictionary = triesCodes ? work.take<Dictionary<Key>>(1) : nullptr;
  uint64_t* const progress = work.take<uint64_t>(tiles * kDigits);
  const int64_t cleared = progress + tiles * kDigits - reinterpret_cast<uint64_t*>(plan);

  Key *const keys = work.take<Key>(rows), *const otherKeys = work.take<Key>(rows);
  const Unsorted<Key> input{
      grouping.keys, grouping.order.as<Key>(), rows, dictionary, work.take<uint16_t>(triesCodes ? rows : 0),
      mostUnsorted};
  const Sorting<Key, Payload> sorting{input,
                                      payload,
                                      plan,
                                      progress,
                                      keys,
                                      otherKeys,
                                      work.take<Payload>(payloads),
                                      work.take<Payload>(payloads)};
  if (work.isPlanning()) return sorting;

  wd::clear(work, reinterpret_cast<uint64_t*>(plan), cleared);
  if (triesCodes) fillDictionary(work, dictionary, input.column, input.order, rows, input.codes);
  launchCount(work, plan, input);
  work.launchEarly({1, kDigits}, planPasses, plan, passes);
  for (int pass = 0; pass < passes; ++pass)
    work.launchEarly({tiles, Tile::kThreads, sizeof(Tile)}, sortPass<Key, Payload>, sorting, pass);
  return sorting;
}
