// If there are few distinct keys, each row gets a code of 16 bits that rises as its key does. Sorting those
// takes one or two passes, however wide and sparse the keys are. Only the card knows whether they are few, so
// every step is launched, and returns at once if they aren't.
#pragma once

#include <warpdock/hash.hpp>
#include <warpdock/lanes.hpp>
#include <warpdock/workspace.hpp>

#include "load_column.cuh"

constexpr int kDictionaryThreads = 256, kDictionaryItems = 8,
              kDictionaryTile = kDictionaryThreads * kDictionaryItems;
constexpr uint32_t kMostDictionaryKeys = 1 << 14;

// It starts as zeros.
template <typename Key>
struct Dictionary {
  static constexpr uint32_t kSlots = 4 * kMostDictionaryKeys;
  using Atomic = std::conditional_t<sizeof(Key) == 8, unsigned long long, unsigned>;

  __device__ bool isFull() const { return count > kMostDictionaryKeys; }

  // 0 marks an empty slot, so the key 0 has slot 0 to itself, and is stored there as 1.
  static __device__ uint32_t homeOf(Key key) {
    return key == 0 ? 0 : max(1u, static_cast<uint32_t>(wd::hashOf(key) % kSlots));
  }
  static __device__ Key storedAs(Key key) { return key == 0 ? 1 : key; }

  // For a whole warp: finds each key's slot, which it takes if it is new. It gives false once there are too
  // many keys. All of a thread's keys take each step together, so that their loads overlap.
  template <int kCount>
  __device__ bool findSlots(const Key (&keys)[kCount], uint32_t (&found)[kCount]) {
    constexpr int kLongSearch = 32;
    Key held[kCount];
#pragma unroll
    for (int i = 0; i < kCount; ++i) held[i] = slots[found[i] = homeOf(keys[i])];
    for (int steps = 1;; ++steps) {
      // Threads that raced past the limit may have left no empty slot to end a search.
      bool mustStop = steps % kLongSearch == 0 && __ldcg(&count) > kMostDictionaryKeys, isSearching = false;
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        if (held[i] == 0) held[i] = claim(keys[i], found[i]);
        mustStop |= held[i] == 0;
      }
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        if (held[i] == storedAs(keys[i])) continue;
        held[i] = slots[found[i] = max(1u, (found[i] + 1) % kSlots)];
        isSearching = true;
      }
      if (__any_sync(~0u, mustStop)) return false;
      if (!__any_sync(~0u, isSearching)) return true;
    }
  }

  uint32_t count;
  Key slots[kSlots];
  Key listedKeys[kMostDictionaryKeys], keyOfCode[kMostDictionaryKeys];
  uint16_t listedSlots[kMostDictionaryKeys], codeOfSlot[kSlots];

 private:
  // For a slot that looked empty in a cache, which other blocks' writes don't reach. It gives what the slot
  // now holds, or 0 if there are too many keys.
  __device__ Key claim(Key key, uint32_t slot) {
    Key held = __ldcg(&slots[slot]);
    if (held != 0 || __ldcg(&count) > kMostDictionaryKeys) return held;
    held = atomicCAS(reinterpret_cast<Atomic*>(&slots[slot]), 0, storedAs(key));
    if (held != 0) return held;
    if (const uint32_t position = atomicAdd(&count, 1); position < kMostDictionaryKeys) {
      listedKeys[position] = key;
      listedSlots[position] = slot;
    }
    return storedAs(key);
  }
};

// A sample goes first. It enters the common keys, so that the full pass finds them in the cache, or it shows
// that there are too many.
template <typename Key>
__global__ void __launch_bounds__(kDictionaryThreads)
    enterSample(Dictionary<Key>* dictionary, Column column, KeyOrder<Key> order, int64_t stride) {
  wd::awaitEarlierWork();
  Key key[1];
  uint32_t slot[1];
  const int64_t row = (blockIdx.x * kDictionaryThreads + threadIdx.x) * stride;
  loadColumn<1>(key, column, row, row + 1);
  key[0] = order.keyOf(key[0]);
  dictionary->findSlots(key, slot);
}

template <typename Key>
__global__ void __launch_bounds__(kDictionaryThreads)
    enterKeys(Dictionary<Key>* dictionary, Column column, KeyOrder<Key> order, int64_t rows,
              uint16_t* slots) {
  wd::awaitEarlierWork();
  if (dictionary->isFull()) return;
  const int64_t stride = int64_t{gridDim.x} * kDictionaryTile;
  for (int64_t start = int64_t{blockIdx.x} * kDictionaryTile; start < rows; start += stride) {
    // The last tile overlaps the one before it, so that it has no padding to enter as a key.
    const int64_t first = std::min(start, rows - kDictionaryTile) + threadIdx.x;
    Key keys[kDictionaryItems];
    uint32_t found[kDictionaryItems];
    loadColumn<kDictionaryThreads>(keys, column, first, first + kDictionaryTile);
#pragma unroll
    for (Key& key : keys) key = order.keyOf(key);
    if (!dictionary->findSlots(keys, found)) return;
#pragma unroll
    for (int i = 0; i < kDictionaryItems; ++i) slots[first + i * kDictionaryThreads] = found[i];
  }
}

// A key's code is the number of lesser keys, which a warp counts.
template <typename Key>
__global__ void __launch_bounds__(kDictionaryThreads) assignCodes(Dictionary<Key>* dictionary) {
  wd::awaitEarlierWork();
  // With unsigned numbers, which may wrap, the compiler wouldn't overlap the loads of the loop below.
  const int own = (blockIdx.x * kDictionaryThreads + threadIdx.x) / wd::kWarp, count = dictionary->count;
  if (dictionary->isFull() || own >= count) return;
  const Key key = dictionary->listedKeys[own];
  int code = 0;
#pragma unroll 8
  for (int other = threadIdx.x % wd::kWarp; other < count; other += wd::kWarp)
    code += dictionary->listedKeys[other] < key;
  code = wd::sumOfLanes(code);
  if (threadIdx.x % wd::kWarp > 0) return;
  dictionary->codeOfSlot[dictionary->listedSlots[own]] = code;
  dictionary->keyOfCode[code] = key;
}

// For a pass whose blocks each take many tiles. Several waves of them even out how many fit at once.
inline int64_t blocksFor(const wd::Call& call, int64_t tiles, int threads) {
  return std::min<int64_t>(
      tiles, 3 * call.device().processor_count * (call.device().threads_per_processor / threads));
}

constexpr int64_t kSampleRows = 1 << 15;

// Leaves each row's slot in `slots`, unless the dictionary fills up. There are at least kSampleRows.
template <typename Key>
void fillDictionary(wd::Workspace& work, Dictionary<Key>* dictionary, Column column, KeyOrder<Key> order,
                    int64_t rows, uint16_t* slots) {
  const int64_t blocks = blocksFor(work.call(), wd::divideUp(rows, kDictionaryTile), kDictionaryThreads);
  work.launchEarly({kSampleRows / kDictionaryThreads, kDictionaryThreads}, enterSample<Key>, dictionary,
                   column, order, rows / kSampleRows);
  work.launchEarly({blocks, kDictionaryThreads}, enterKeys<Key>, dictionary, column, order, rows, slots);
  work.launchEarly({kMostDictionaryKeys * wd::kWarp / kDictionaryThreads, kDictionaryThreads},
                   assignCodes<Key>, dictionary);
}
