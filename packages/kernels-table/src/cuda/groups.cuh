// Sorts the rows by key, and finds the runs of equal keys.
#pragma once

#include "radix_sort.cuh"
#include "selection.cuh"

// Selects the last row of each group.
template <typename Key>
struct EndWords {
  __device__ uint32_t operator()(int64_t first, int lane) const {
    constexpr int kInFlight = 16;
    if (plan->isUnsorted) return 0;
    const Key* const keys = sorted + first;
    const int last = std::min<int64_t>(rows - 1 - first, kTileRows);
    uint32_t own = 0;
#pragma unroll 1
    for (int word = 0; word < wd::kWarp; word += kInFlight) {
      Key loaded[kInFlight + 1];
#pragma unroll
      for (int i = 0; i <= kInFlight; ++i) loaded[i] = keys[min((word + i) * kWordRows + lane, last)];
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) {
        const Key next = __shfl_sync(~0u, lane == 0 ? loaded[i + 1] : loaded[i], lane + 1);
        const uint32_t bits = __ballot_sync(~0u, next != loaded[i] || (word + i) * kWordRows + lane == last);
        if (lane == word + i) own = bits;
      }
    }
    return own;
  }

  const Key* sorted;
  const SortPlan* plan;
  int64_t rows;
};

template <typename Key>
struct PutKeys {
  __device__ Key load(int64_t row) const { return sorted[row]; }
  __device__ void store(int64_t group, int64_t row, Key key) const {
    grouping.putKey(group, plan->hasCodes ? dictionary->keyOfCode[key] : key);
    if (grouping.sizes) lasts[group] = row;
  }

  const Key* sorted;
  Key* lasts;  // The last row of each group.
  const SortPlan* plan;
  const Dictionary<Key>* dictionary;
  Grouping grouping;
};

template <typename Key>
struct PutSizes {
  __device__ int64_t load(int64_t group) const {
    if (group >= *grouping.count) return 0;
    return group > 0 ? lasts[group] - lasts[group - 1] : lasts[0] + 1;
  }
  __device__ void store(int64_t group, int64_t size) const {
    if (size > 0) grouping.sizes[group] = size;
  }

  const Key* lasts;
  Grouping grouping;
};

// Without a sort, the dictionary itself has the keys in order.
template <typename Key>
struct PutFewKeys {
  __device__ void operator()(int64_t group) const {
    if (!plan->isUnsorted || group >= dictionary->count) return;
    grouping.putKey(group, dictionary->keyOfCode[group]);
    if (group == 0) *grouping.count = dictionary->count;
  }

  const SortPlan* plan;
  const Dictionary<Key>* dictionary;
  Grouping grouping;
};

// What a dictionary says of the rows, whatever the keys' width. A row's group is ofSlot[slots[row]].
struct Codes {
  const SortPlan* plan;
  const uint32_t* count;
  const uint16_t *slots, *ofSlot;
};

// If the plan left the rows unsorted, none of them ends a group, and only the codes are of use.
template <typename Payload>
struct Groups {
  Selection ends;
  const Payload* payloads;
  std::optional<Codes> codes;
};

template <typename Key, typename Payload>
Groups<Payload> sortIntoGroupsBy(wd::Workspace& work, const Grouping& grouping, Column payload,
                                 uint32_t mostUnsorted) {
  const auto sorting = sortRows<Key, Payload>(work, grouping, payload, mostUnsorted);
  const Selection ends = selectRows(work, grouping.rows,
                                    EndWords<Key>{sorting.keys, sorting.plan, grouping.rows}, grouping.count);
  moveSelected(
      work, ends,
      PutKeys<Key>{sorting.keys, sorting.otherKeys, sorting.plan, sorting.input.dictionary, grouping});
  if (grouping.sizes) wd::moveEach(work, grouping.rows, PutSizes<Key>{sorting.otherKeys, grouping});
  const Dictionary<Key>* const dictionary = sorting.input.dictionary;
  if (!dictionary) return {ends, sorting.payloads, std::nullopt};
  wd::forEach(work, mostUnsorted, PutFewKeys<Key>{sorting.plan, dictionary, grouping});
  return {ends, sorting.payloads,
          Codes{sorting.plan, &dictionary->count, sorting.input.codes, dictionary->codeOfSlot}};
}

template <typename Payload>
Groups<Payload> sortIntoGroups(wd::Workspace& work, const Grouping& grouping, Column payload,
                               uint32_t mostUnsorted = 0) {
  return grouping.keys.bytes == 8
             ? sortIntoGroupsBy<uint64_t, Payload>(work, grouping, payload, mostUnsorted)
             : sortIntoGroupsBy<uint32_t, Payload>(work, grouping, payload, mostUnsorted);
}

// A key of one byte is its own digit, so the counts of the digits are the groups.
static __global__ void __launch_bounds__(kDigits) putByteGroups(const SortPlan* plan, Grouping grouping) {
  wd::awaitEarlierWork();
  const uint32_t size = plan->starts[0][threadIdx.x], group = sumOfEarlierDigits(size > 0);
  if (threadIdx.x == kDigits - 1) *grouping.count = group + (size > 0);
  if (size == 0) return;
  grouping.putKey<uint32_t>(group, threadIdx.x);
  if (grouping.sizes) grouping.sizes[group] = size;
}

inline void findGroups(wd::Workspace& work, const Grouping& grouping) {
  if (grouping.keys.bytes > 1) {
    sortIntoGroups<NoPayload>(work, grouping, {});
    return;
  }
  SortPlan* const plan = work.take<SortPlan>(1);
  if (work.isPlanning()) return;
  wd::clear(work, plan->starts[0], kDigits);
  launchCount(
      work, plan,
      Unsorted<uint32_t>{grouping.keys, grouping.order.as<uint32_t>(), grouping.rows, nullptr, nullptr, 0});
  work.launchEarly({1, kDigits}, putByteGroups, plan, grouping);
}
